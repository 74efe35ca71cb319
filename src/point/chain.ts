import { decode, encode } from "../bytes.ts";
import type { Context } from "../context.ts";
import type { Oid } from "../git/hash.ts";
import { userIdentity } from "../git/identity.ts";
import type { Repository } from "../git/repository.ts";
import { promptOf } from "../harness/view.ts";
import type { Scanner } from "../secrets/scanner.ts";
import { batchesOf } from "./batches.ts";
import { changeOf } from "./code_state.ts";
import { eventOn } from "./events.ts";
import { CHAIN_BYTES } from "./limits.ts";
import type { Manifest } from "./manifest.ts";
import type { Point } from "./read.ts";
import { bannedTextFinder } from "./redaction/banned.ts";
import { redactLabels, textRemover } from "./redaction/edit.ts";
import { titleOf } from "./title.ts";
import { writePoint } from "./write.ts";

/** How many events are looked at for a prompt to take the title from. */
const EVENTS_TO_FIND_A_PROMPT = 200;

/** The conversation of one Point of a chain, already stored. */
export interface Link {
  readonly session: Oid;
  readonly events: number;
  /** The first thing that the user said in it. */
  readonly prompt: string | undefined;
}

/** Stores events as blobs that are each small enough for one Point. */
export function writeLinks(repo: Repository, lines: Iterable<Uint8Array>): Link[] {
  return batchesOf(lines, CHAIN_BYTES).map(({ bytes, events }) => (
    { session: repo.objects.write("blob", bytes), events, prompt: firstPrompt(bytes) }
  )).toArray();
}

/** The link of a Point that adds nothing to the conversation. */
export function emptyLink(repo: Repository): Link {
  return { session: repo.objects.write("blob", new Uint8Array()), events: 0, prompt: undefined };
}

/** What the Points of one save have in common. */
export interface ChainFacts extends Pick<Manifest, "source" | "git"> {
  /** Those of the first Point. Each of the others has the one before it. */
  readonly parents: readonly Oid[];
  /** By default, `commit` if there is a code commit, and `stash` if not. */
  readonly kind?: string;
  readonly title?: string;
  readonly hubSession?: string;
  /** Set if the repository has secret rules of its own. */
  readonly scanner?: Scanner;
}

/** Writes a Point for each link. */
export function writeChain(
  repo: Repository,
  context: Context,
  links: readonly Link[],
  { kind, title, hubSession, source, git, parents, scanner }: ChainFacts,
): Point[] {
  const now = context.now();
  const change = git.commit ? changeOf(repo, git.commit, scanner) : null;
  const findBanned = bannedTextFinder(repo);
  const points: Point[] = [];
  for (const [index, { session, prompt }] of links.entries()) {
    const words = title?.trim() || prompt || change?.subject || "Conversation, continued";
    const part = links.length > 1 ? ` (${index + 1}/${links.length})` : "";
    const manifest: Manifest = {
      version: 2,
      kind: kind ?? (git.commit ? "commit" : "stash"),
      title: titleOf(words, scanner).title + part,
      created_at: now.toISOString().replace(/\.\d+Z$/, "+00:00"),
      parents: index === 0 ? [...parents] : [points[index - 1].id],
      source,
      git,
    };
    const banned = findBanned(encode(JSON.stringify({ manifest, change })));
    const labels = redactLabels({ manifest, change }, textRemover(banned));
    const draft = { ...labels, session, replaces: [], hubSession: hubSession ?? null };
    points.push(writePoint(repo, draft, userIdentity(repo, now)));
  }
  return points;
}

/** Writes a `merge` Point, which unites directions of context and says nothing of its own. */
export function writeMerge(
  repo: Repository,
  context: Context,
  facts: Pick<ChainFacts, "title" | "parents" | "git" | "scanner">,
): Point {
  const source = { agent: "waymark", session: null };
  return writeChain(repo, context, [emptyLink(repo)], { ...facts, kind: "merge", source })[0];
}

function firstPrompt(bytes: Uint8Array): string | undefined {
  for (let start = 0, count = 0; start < bytes.length && count < EVENTS_TO_FIND_A_PROMPT; count++) {
    const end = bytes.indexOf(0x0a, start);
    const prompt = promptOf(eventOn(decode(bytes.subarray(start, end))));
    if (prompt) return prompt;
    start = end + 1;
  }
}
