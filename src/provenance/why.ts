import { basename } from "pathe";
import type { Oid } from "../git/hash.ts";
import type { Hub } from "../hub/hub.ts";
import type { Line } from "./blame.ts";
import { seek, type Sought } from "./calls.ts";
import { type CodeChange, readChange } from "./change.ts";
import { findExchange, type Utterance } from "./exchange.ts";
import { type Link, type LinkKind, linkPoints, type Points, withNamed } from "./links.ts";
import { findRecords, type Records, type SessionStory } from "./records.ts";
import {
  checkCommitSignature,
  type CommitSignature,
  type Principal,
  principalOf,
} from "./signature.ts";

/** The prompt behind a change. It may be in a Point, in a signed session, or in both. */
export interface Prompt {
  readonly text: string;
  readonly at: string | null;
  readonly point: Oid | null;
  readonly session: string | null;
  /** The id of its event in the Point, or else in the session. */
  readonly event: string;
  /** The member who signed these very words; null if they are only recorded. */
  readonly signer: Principal | null;
}

export interface LinkedPoint {
  readonly id: Oid;
  readonly title: string;
  readonly agent: string | null;
  readonly createdAt: string;
  /** The commit that it was saved with. */
  readonly commit: Oid | null;
  readonly link: LinkKind;
}

/** Where a commit, or one line of it, came from. */
export interface Why extends Records {
  readonly commit: {
    readonly id: Oid;
    readonly subject: string;
    readonly author: string;
    readonly at: string | null;
    readonly signature: CommitSignature["status"];
    readonly signer: Principal | null;
    /** Whether the trust log has ever admitted the signer. */
    readonly member: boolean;
  };
  readonly line: Line | null;
  readonly prompt: Prompt | null;
  readonly reply: Utterance | null;
  readonly points: readonly LinkedPoint[];
}

/** Explains a commit from the repository's own objects. It starts no program. */
export async function explain(
  points: Points,
  hub: Hub | null,
  id: Oid,
  line: Line | null,
): Promise<Why> {
  const { repo } = points;
  const change = readChange(repo, id);
  const found = linkPoints(points, change);
  const originals = found.flatMap(({ point }) => point.manifest.git.commit ?? []);
  const sessions = found.flatMap(({ point }) => point.hubSession ?? []);
  const records = await findRecords(hub, {
    commit: id,
    originals: [...new Set([...originals, ...change.sources])].filter((other) => other !== id),
    sessions: [...new Set([...change.sessions, ...sessions])],
  });
  const links = withNamed(points, found, records.sessions.flatMap((session) => session.points));
  const linked = links.map(({ point }) => point);
  const { prompt, reply } = findExchange(points, linked, cluesTo(change, line));

  const trust = await hub?.trust() ?? null;
  const { status, signer } = await checkCommitSignature(repo.objects.read(id).bytes, repo.hash);
  const { name, email, time } = change.commit.author;
  return {
    commit: {
      id,
      subject: change.subject,
      author: `${name} <${email}>`,
      at: new Date(time * 1000).toJSON(),
      signature: status,
      signer: signer === null ? null : principalOf(trust, signer),
      member: Boolean(signer && trust?.members.get(signer)?.grants.length),
    },
    line,
    prompt: choosePrompt(prompt, records.sessions),
    reply,
    points: links.map(tellPoint),
    ...records,
  };
}

/** What a call that made the change would hold, the most telling first. */
function* cluesTo(change: CodeChange, line: Line | null): Generator<readonly Sought[]> {
  if (line) yield seek([line.text]);
  yield change.added();
  yield seek((line ? [line.path] : [...change.files.keys()]).map((path) => basename(path)));
}

/** A Point places a prompt best. A session can vouch for its words, or stand in when there is none. */
function choosePrompt(
  recorded: Utterance | null,
  sessions: readonly SessionStory[],
): Prompt | null {
  const signed = sessions.flatMap(({ session, prompts }) =>
    prompts.map((prompt) => ({ ...prompt, session }))
  );
  if (recorded === null) {
    const last = signed.at(-1);
    return last ? { ...last, point: null } : null;
  }
  const twin = signed.findLast(({ text }) => text.trim() === recorded.text.trim());
  return { ...recorded, session: twin?.session ?? null, signer: twin?.signer ?? null };
}

function tellPoint({ point: { id, manifest }, kind }: Link): LinkedPoint {
  const { title, source, created_at: createdAt, git } = manifest;
  return { id, title, agent: source.agent, createdAt, commit: git.commit, link: kind };
}
