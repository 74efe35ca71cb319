import { join, normalize } from "pathe";
import { decode } from "../../bytes.ts";
import type { Env } from "../../context.ts";
import { ifPresent, readAt } from "../../files.ts";
import type { Archive } from "../adapter.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";
import { headerOf, newestFirst, pathsIn, transcriptsIn } from "../folders.ts";
import { codexHome } from "../homes.ts";

const IDS_BYTES = 4096;

/** A rollout is on disk within this long of its thread's start. */
const START_SLACK_MS = 60_000;
const DAY_MS = 86_400_000;

/** The first 48 bits of a thread's id, which in a UUID of version 7 are when it started. */
const START_IN_NAME = /-(\w{8})-(\w{4})-7\w{3}-\w{4}-\w{12}\.jsonl$/;

/** `sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl`. Each sub-agent is a thread of its own. */
export const codexArchive: Archive = {
  running(_cwd, env) {
    const session = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
    if (!session) return undefined;
    const path = rollouts(env).find((candidate) => candidate.endsWith(`-${session}.jsonl`));
    return path ? { agent: "codex", session, path } : undefined;
  },

  newest(folders, env) {
    for (const path of newestFirst(rollouts(env).toArray())) {
      const { id, cwd, parent_thread_id: parent } = metaOf(path);
      if (!parent && folders.includes(normalize(textOf(cwd)))) {
        return { agent: "codex", session: textOf(id), path };
      }
    }
  },

  // Nothing but its header ties a rollout to its parent, so each is looked at once, when it is new.
  children({ session, path }, env, earlier) {
    const since = (earlier?.at ?? (Date.parse(textOf(headerOf(path).timestamp)) || 0)) -
      START_SLACK_MS;
    const started = rollouts(env, since).filter((rollout) => mayStartAfter(rollout, since));
    return [...new Set([...earlier?.paths ?? [], ...started])]
      .filter((rollout) => rollout !== path && isSubagentOf(rollout, session)).sort();
  },

  compose({ session, cwd, time, messages }, env) {
    const timestamp = time.toISOString();
    const line = (type: string, payload: Fields) => ({ timestamp, type, payload });
    const meta = { id: session, timestamp, cwd, originator: "waymark", cli_version: "0.0.0" };
    // The model reads the items, and the screen shows the events.
    const turns = messages.flatMap(({ role, text }) => [
      line("response_item", {
        type: "message",
        role,
        content: [{ type: role === "user" ? "input_text" : "output_text", text }],
      }),
      line("event_msg", {
        type: role === "user" ? "user_message" : "agent_message",
        message: text,
      }),
    ]);
    // Codex names its files by local time.
    const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
    const day = local.slice(0, 10).replaceAll("-", "/");
    const name = `rollout-${local.slice(0, 19).replaceAll(":", "-")}-${session}.jsonl`;
    return {
      path: join(codexHome(env), "sessions", day, name),
      records: [line("session_meta", meta), ...turns],
      command: ["codex", "resume", session],
    };
  },
};

/** The rollouts, last started first: all, or those of the days that may be after a moment. */
function* rollouts(env: Env, since: number = 0): Generator<string> {
  const folder = join(codexHome(env), "sessions");
  // The days are those of whichever time zone Codex ran in.
  const first = new Date(since - DAY_MS).toISOString().slice(0, 10).replaceAll("-", "/");
  for (const year of pathsIn(folder).reverse()) {
    for (const month of pathsIn(year).reverse()) {
      for (const day of pathsIn(month).reverse()) {
        if (day < `${folder}/${first}`) return;
        yield* transcriptsIn(day).reverse();
      }
    }
  }
}

function mayStartAfter(path: string, time: number): boolean {
  const [, high, low] = START_IN_NAME.exec(path) ?? [];
  return high === undefined || parseInt(high + low, 16) >= time;
}

/** A header starts with its ids, and goes on to pages of instructions that are dear to parse. */
function isSubagentOf(path: string, session: string): boolean {
  using file = ifPresent(() => Deno.openSync(path));
  if (!file || !decode(readAt(file, 0, IDS_BYTES)).includes(session)) return false;
  const { id, session_id: root } = metaOf(path);
  return root === session && id !== session;
}

function metaOf(path: string): Fields {
  return fieldsOf(headerOf(path).payload);
}
