// While Gemini works, a watch file has a line for the newest entry of HEAD's reflog that was seen.
// Each commit that does run hooks, a person's or another agent's, adds its id. The rest are Gemini's.
import { decode, encode } from "../../bytes.ts";
import { openInFolder, readAt, readText, remove, stat, writeAll } from "../../files.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { runGit } from "../../git/stock.ts";
import type { Conversation } from "../conversation.ts";
import { MAX_MOVES_A_CALL } from "../limits.ts";

/** Room for an entry of the reflog: two ids, a name and a commit's subject. */
const ENTRY_BYTES = 512;

/** `<old id> <new id> <name> <email> <time> <zone>`, a tab, and the message. */
const ENTRY = /^\w+ (\w+) [^\t]* (\d+) [+-]\d{4}\t?(.*)$/;

/** One movement of HEAD, with the reflog's words for it. */
export interface Move {
  readonly commit: Oid;
  readonly message: string;
}

/** Starts to watch HEAD, unless this conversation does already. */
export function startWatch(repo: Repository, conversation: Conversation): void {
  const path = watchFile(repo, conversation);
  if (!stat(path)) mark(path, reflogOfHead(repo, 1).next().value);
}

/** The moves that ran no git hook since the watch began or this was last asked, oldest first. */
export function takeMoves(repo: Repository, conversation: Conversation): Move[] {
  const path = watchFile(repo, conversation);
  const lines = readText(path)?.split("\n");
  if (lines === undefined) return [];
  const marked = lines.findLast((line) => line.includes(" "));
  const entries: string[] = [];
  for (const entry of reflogOfHead(repo, MAX_MOVES_A_CALL)) {
    if (entry === marked) break;
    entries.push(entry);
  }
  if (entries.length > 0) mark(path, entries[0]);
  return entries.reverse().map(moveOf).filter(({ commit }) => !lines.includes(commit));
}

export function endWatch(repo: Repository, conversation: Conversation): void {
  remove(watchFile(repo, conversation));
}

function watchFile(repo: Repository, { id }: Conversation): string {
  return `${repo.gitDir}/waymark/watch/${id}`;
}

function mark(path: string, newest: string = ""): void {
  using file = openInFolder(path, { append: true, create: true });
  writeAll(file, encode(`${newest}\n`));
}

function moveOf(entry: string): Move {
  const [commit, _when, ...words] = entry.split(" ");
  return { commit, message: words.join(" ") };
}

/** Each entry as `<id> HEAD@{<time>} <message>`, newest first. Only git can read a reftable's. */
function* reflogOfHead(repo: Repository, limit: number): Generator<string, undefined> {
  const path = `${repo.gitDir}/logs/HEAD`;
  const size = stat(path)?.size;
  if (size === undefined) {
    const format = ["--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
    const args = ["log", "--walk-reflogs", `-${limit}`, ...format, "HEAD", "--"];
    yield* runGit(repo, args, { accept: [128] }).text.split("\n").filter(Boolean);
    return;
  }
  for (const line of lastLines(path, size).slice(0, limit)) {
    const [, commit, time, message] = ENTRY.exec(line) ?? [];
    if (commit) yield `${commit} HEAD@{${time}} ${message}`;
  }
}

function lastLines(path: string, size: number): string[] {
  using file = Deno.openSync(path);
  const length = Math.min(size, MAX_MOVES_A_CALL * ENTRY_BYTES);
  return decode(readAt(file, size - length, length)).split("\n").slice(0, -1).reverse();
}
