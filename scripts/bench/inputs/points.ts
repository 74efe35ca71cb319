import { encode } from "../../../src/bytes.ts";
import { filesBelow, readText, writeAll } from "../../../src/files.ts";
import { writeCommit } from "../../../src/git/commit.ts";
import type { Oid } from "../../../src/git/hash.ts";
import { identityAt } from "../../../src/git/identity.ts";
import { Quarantine } from "../../../src/git/objects/quarantine.ts";
import { writeFiles } from "../../../src/git/tree.ts";
import { readTranscript } from "../../../src/harness/read.ts";
import { writeChain, writeLinks } from "../../../src/point/chain.ts";
import { headRef, nodeRef } from "../../../src/point/refs.ts";
import type { Sandbox } from "../../../tests/support/sandbox.ts";
import { ROOT } from "../../../tests/support/tools.ts";
import { type Exchange, opening, SESSION, turn } from "../../../tests/support/transcripts.ts";
import { seeded } from "../suite.ts";

const WORDS = ("add fix the retry parser cache so that branch review index timeout config upload " +
  "schema when queue handler migrate flaky docs login export limit session test").split(" ");
const POINTS_PER_SESSION = 20;
const HOUR_MS = 3_600_000;

/** Makes turns as real ones are: a little prose, and mostly tool output, here this project's code. */
export function exchanges(seed: number): () => Exchange {
  const random = seeded(seed);
  const code = filesBelow(`${ROOT}/src`).map((path) => readText(`${ROOT}/src/${path}`)).join("\n");
  const prose = (words: number): string =>
    Array.from({ length: words }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
  return () => {
    // Lengths from 200 characters to 20,000, the short ones being the commonest.
    const length = 200 * 100 ** random();
    const start = Math.floor(random() * (code.length - length));
    const output = code.slice(start, start + length).toWellFormed();
    return { prompt: prose(12), command: `sed -n 1,200p ${prose(1)}.ts`, output, reply: prose(30) };
  };
}

/** Writes a Claude Code transcript of about this size, and gives how many turns it has. */
export function generateTranscript(path: string, bytes: number, seed: number): number {
  const next = exchanges(seed);
  using file = Deno.createSync(path);
  writeAll(file, encode(opening("claude")));
  let turns = 0;
  for (let written = 0; written < bytes;) {
    const lines = encode(turn("claude", ++turns, next()));
    writeAll(file, lines);
    written += lines.length;
  }
  return turns;
}

/** Makes a clone with this many commits on `main`, each with its Point on `master`. */
export function generatePoints(
  box: Sandbox,
  name: string,
  count: number,
  seed: number,
): { path: string; points: Oid[]; commits: Oid[] } {
  const path = box.init(name);
  const real = box.open(name);
  using objects = new Quarantine(real);
  const repo = { ...real, objects };
  const next = exchanges(seed);
  const points: Oid[] = [];
  const commits: Oid[] = [];

  for (let n = 0; n < count; n++) {
    const now = new Date(Date.now() - (count - n) * HOUR_MS);
    const exchange = next();
    const author = identityAt("Dev", "dev@example.com", now);
    const commit = writeCommit(objects, {
      tree: writeFiles(objects, { "notes.txt": encode(`${exchange.reply}\n`) }),
      parents: commits.slice(-1),
      author,
      committer: author,
      message: `${exchange.prompt}\n`,
    });
    const session = SESSION.replace(
      /^.{8}/,
      `${Math.floor(n / POINTS_PER_SESSION)}`.padStart(8, "0"),
    );
    const { events } = readTranscript(encode(turn("claude", n, exchange, session)), { warn() {} });
    const links = writeLinks(repo, Iterator.from(events).map(({ line }) => line));
    const [point] = writeChain(repo, box.context(name, () => now), links, {
      source: { agent: "claude", session },
      git: { branch: "main", head: commit, dirty: false, commit },
      parents: points.slice(-1),
    });
    commits.push(commit);
    points.push(point.id);
  }

  objects.admit();
  repo.refs.update([
    { name: "refs/heads/main", from: null, to: commits.at(-1)! },
    { name: headRef("master"), from: null, to: points.at(-1)! },
    ...points.map((id) => ({ name: nodeRef(id), from: null, to: id })),
  ]);
  box.git(name, "reset", "--quiet", "--hard");
  return { path, points, commits };
}
