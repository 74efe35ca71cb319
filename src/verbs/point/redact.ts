import { misuse, notFound } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { keepNewPacks } from "../../git/pack/keep.ts";
import type { Repository } from "../../git/repository.ts";
import { lockCatalog, openCatalog } from "../../point/catalog.ts";
import { readEvents } from "../../point/events.ts";
import { lockPoints } from "../../point/local.ts";
import type { PointSummary } from "../../point/read.ts";
import { eraseReplaced, moveRefs } from "../../point/redaction/apply.ts";
import { banText } from "../../point/redaction/banned.ts";
import type { Removal } from "../../point/redaction/edit.ts";
import { rewrite } from "../../point/redaction/rewrite.ts";
import { redactWaiting } from "../../point/redaction/waiting.ts";
import { resolvePoint } from "../../point/resolve.ts";
import type { Client } from "../../sync/connect.ts";
import type { Scope } from "./scope.ts";

export interface Redacted {
  /** Each Point that was rewritten, for its own content or for a parent's, and its new id. */
  readonly rewritten: readonly { readonly from: Oid; readonly to: Oid }[];
  /** How many of them held the content. */
  readonly edited: number;
  /** How many events that wait for a Point held it. */
  readonly waiting: number;
  /** Old Points that a tag or other ref of the user's still keeps in this clone. */
  readonly kept: readonly Oid[];
}

export interface RedactOptions {
  /** With none, nothing is removed, and `push` publishes the redactions made before. */
  readonly name?: string;
  readonly event?: string;
  readonly text?: string;
  readonly push?: boolean;
  readonly remote?: string;
}

export interface RedactReport extends Redacted {
  /** The new id of the Point that was named. */
  readonly point: Oid | null;
  readonly remote: string | null;
  /** The remote's refs that were moved or removed. */
  readonly pushed: readonly string[];
}

/** A redaction cannot be undone, so a few characters are not taken for the start of an event's id. */
const LEAST_PREFIX = 4;

const NOTHING: Redacted = { rewritten: [], edited: 0, waiting: 0, kept: [] };

/** Rewrites a lineage without an event or a text: here first, so that no network fault delays it. */
export async function redact(client: Client, options: RedactOptions): Promise<RedactReport> {
  const target = targetOf(client, options);
  let done = NOTHING;
  const redactHere = async (): Promise<void> => {
    if (target) done = sum(done, await redactPoints(client, target));
  };
  // Banned first, so that no save between the two steps can store it anew.
  if (options.text !== undefined) {
    using _lock = lockPoints(client.repo);
    banText(client.repo, options.text);
  }
  await redactHere();

  let remote = null;
  let pushed: string[] = [];
  if (options.push) {
    const { linkTo } = await import("./exchange.ts");
    const { pushRedactions } = await import("../../sync/points/push_redactions.ts");
    const link = await linkTo(client, { name: options.remote, direction: "push" });
    remote = link.transport.name;
    pushed = (await pushRedactions(link, redactHere)).map(({ name }) => name);
  }
  if (target && done.edited + done.waiting === 0) {
    const hint = "`waymark point search TEXT` finds its Points";
    if (!target.wasRedacted) throw notFound("that text is not in the lineage", hint);
    if (target.texts) client.context.warn(`that text was redacted before, or is mistyped; ${hint}`);
  }
  using catalog = openCatalog(client.repo);
  const point = target ? catalog.require(target.named).id : null;
  return { ...done, point, remote, pushed };
}

/**
 * Removes content from some Points, and texts from all that follow from them too. `missing` are not
 * in this clone.
 */
export async function redactPoints(
  { repo }: Scope,
  { points, events = [], texts = [] }: Partial<Removal> & { readonly points: readonly Oid[] },
): Promise<Redacted & { readonly missing: readonly Oid[] }> {
  using catalog = lockCatalog(repo);
  const all = catalog.outlines().toArray();
  const present = new Set(all.map(({ id }) => id));
  const found = points.map((id) => present.has(id) ? id : catalog.find(id)?.id);
  const targets = new Set(found.filter((id) => id !== undefined));
  // What is said once tends to be said again, so a text is also looked for in all that follows.
  for (const { id, parents } of texts.length > 0 ? all.reverse() : []) {
    if (parents.some((parent) => targets.has(parent))) targets.add(id);
  }

  using _kept = keepNewPacks(repo);
  const { replaced, edited } = rewrite(repo, catalog, { events, texts, points: targets });
  moveRefs(repo, catalog, replaced);
  return {
    rewritten: [...replaced].map(([from, to]) => ({ from, to })),
    edited,
    waiting: redactWaiting(repo, texts),
    kept: await eraseReplaced(repo, catalog),
    missing: points.filter((_, index) => !found[index]),
  };
}

interface Target extends Partial<Removal> {
  readonly named: Oid;
  readonly points: readonly Oid[];
  /** If so, finding nothing to remove may mean that this is a repeat, not a mistake. */
  readonly wasRedacted: boolean;
}

function targetOf({ repo }: Scope, { name, event, text, push }: RedactOptions): Target | undefined {
  if (push && name === undefined && event === undefined && text === undefined) return undefined;
  if (name === undefined || (event === undefined) === (text === undefined) || !(event || text)) {
    throw misuse("name a Point, and either --event ID or --text TEXT");
  }
  using catalog = openCatalog(repo);
  const named = resolvePoint(repo, catalog, name).id;
  if (text !== undefined) {
    const points = catalog.lineage([named]).toArray();
    const wasRedacted = catalog.replacedIds().length > 0;
    return { named, points, texts: [text], wasRedacted };
  }

  const found = findEvent(repo, catalog.walk([named]), event!);
  return { named, points: [found.point], events: [found.id], wasRedacted: true };
}

/**
 * The event with this id, or else the only one whose id starts so. Plain events may reuse an id, so
 * the nearest Point that has it is the one meant.
 */
function findEvent(
  repo: Repository,
  nearestFirst: Iterable<PointSummary>,
  name: string,
): { id: string; point: Oid } {
  const started = new Map<string, Oid>();
  for (const point of nearestFirst) {
    for (const id of readEvents(repo, point).map(({ id }) => String(id))) {
      if (id === name) return { id, point: point.id };
      if (id.startsWith(name) && !started.has(id)) started.set(id, point.id);
    }
  }
  if (started.size > 1) throw misuse(`${name} starts several event ids`, "type more of it");
  const [only] = started;
  if (only && name.length >= LEAST_PREFIX) return { id: only[0], point: only[1] };
  throw notFound(`no event in that lineage has the id ${name}`, "`waymark point show` lists ids");
}

function sum(first: Redacted, second: Redacted): Redacted {
  return {
    rewritten: [...first.rewritten, ...second.rewritten],
    edited: first.edited + second.edited,
    waiting: first.waiting + second.waiting,
    kept: second.kept,
  };
}
