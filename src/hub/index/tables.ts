import type { Tables } from "../../cache/cache.ts";

/** What the index holds of the hub. Times are in milliseconds. */
export const HUB_TABLES: Tables = {
  name: "hub",
  version: 9,
  sql: `
    -- Commits of long logs, with their signatures checked.
    CREATE TABLE hub_records (ref TEXT, oid TEXT, json TEXT, UNIQUE (ref, oid));

    -- For each kind, the refs and the trust that the tables below were folded from.
    CREATE TABLE hub_marks (kind TEXT PRIMARY KEY, json TEXT);

    CREATE TABLE hub_logs (
      kind TEXT, id TEXT, tip TEXT, settled INTEGER, problem TEXT, json TEXT, PRIMARY KEY (kind, id)
    ) WITHOUT ROWID;
    CREATE INDEX hub_unsettled ON hub_logs (kind) WHERE NOT settled;

    CREATE TABLE hub_keys (
      kind TEXT, key TEXT, id TEXT, at INTEGER, PRIMARY KEY (kind, key, id)
    ) WITHOUT ROWID;
    CREATE INDEX hub_keys_by_log ON hub_keys (kind, id);

    CREATE TABLE hub_events (
      kind TEXT, id TEXT, oid TEXT, at INTEGER, type TEXT, signer TEXT, PRIMARY KEY (kind, id, oid)
    ) WITHOUT ROWID;
    CREATE INDEX hub_events_by_time ON hub_events (kind, at, oid);

    CREATE TABLE hub_redactions (kind TEXT, id TEXT, json TEXT, UNIQUE (kind, id));

    CREATE TABLE hub_usage (id TEXT, at INTEGER, signer TEXT, input REAL, output REAL);
    CREATE INDEX hub_usage_by_log ON hub_usage (id);
    CREATE INDEX hub_usage_by_time ON hub_usage (at);
    CREATE TABLE hub_usage_days (
      day INTEGER, signer TEXT, input REAL, output REAL, PRIMARY KEY (day, signer)
    ) WITHOUT ROWID;
    CREATE TRIGGER hub_usage_added AFTER INSERT ON hub_usage BEGIN
      INSERT INTO hub_usage_days VALUES (new.at / 86400000, new.signer, new.input, new.output)
      ON CONFLICT DO UPDATE SET input = input + new.input, output = output + new.output;
    END;
    CREATE TRIGGER hub_usage_removed AFTER DELETE ON hub_usage BEGIN
      UPDATE hub_usage_days SET input = input - old.input, output = output - old.output
      WHERE day = old.at / 86400000 AND signer = old.signer;
    END;

    CREATE TABLE hub_lessons (lesson TEXT, id TEXT, PRIMARY KEY (lesson, id)) WITHOUT ROWID;
    CREATE INDEX hub_lessons_by_log ON hub_lessons (id);
    CREATE TABLE hub_lesson_ranks (lesson TEXT PRIMARY KEY, seen INTEGER, last TEXT) WITHOUT ROWID;
    CREATE INDEX hub_lessons_by_rank ON hub_lesson_ranks (seen DESC, last DESC, lesson);
    CREATE TRIGGER hub_lesson_added AFTER INSERT ON hub_lessons BEGIN
      INSERT INTO hub_lesson_ranks VALUES (new.lesson, 1, new.id)
      ON CONFLICT DO UPDATE SET seen = seen + 1, last = max(last, new.id);
    END;
    CREATE TRIGGER hub_lesson_removed AFTER DELETE ON hub_lessons BEGIN
      UPDATE hub_lesson_ranks
      SET seen = seen - 1, last = (SELECT max(id) FROM hub_lessons WHERE lesson = old.lesson)
      WHERE lesson = old.lesson;
      DELETE FROM hub_lesson_ranks WHERE lesson = old.lesson AND seen = 0;
    END;
  `,
};
