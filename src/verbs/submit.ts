/** Appending what someone else signed, as the API does. */
import { messageOf, misuse, refusal } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { MAX_PAYLOAD_BYTES, MAX_SIGNATURES } from "../hub/limits.ts";
import { type Envelope, envelopeSchema } from "../hub/log/events.ts";
import { LOG_KINDS, logRef, parseLogRef, TRUST_REF } from "../hub/names.ts";
import { writeJoin, writeRecord } from "../hub/write.ts";
import { parseJson } from "../json.ts";
import type { Caller } from "../policy/caller.ts";
import { transact, type Written } from "./transact.ts";
import type { Workspace } from "./workspace.ts";

/** An event's exact bytes, and the armoured signatures over them. */
export interface SignedEvent {
  readonly payload: Uint8Array;
  readonly signatures: readonly string[];
}

export interface Submitted extends Written {
  readonly ref: string;
  /** The commit that holds the event. */
  readonly commit: Oid;
}

/** Adds a signed event to the log that it names. The caller only carries it. */
export function submitEvent(
  workspace: Workspace,
  caller: Caller,
  event: SignedEvent,
): Promise<Submitted> {
  return transact(workspace, caller, (objects) => stageSigned(workspace, objects, event));
}

/** Stores a signed event on the parents that it names, joined to its log's tip if that has moved. */
export async function stageSigned(
  { repo, hub, context }: Workspace,
  objects: ObjectStore,
  event: SignedEvent,
): Promise<Submitted> {
  const { genesis } = await hub.requireTrust();
  const envelope = envelopeOf(event);
  const ref = refOf(envelope);
  const from = repo.refs.get(ref);
  const tip = from ?? (ref === TRUST_REF ? genesis : null);
  const { id, type, parents = tip === null ? [] : [tip] } = envelope;

  const isOnTip = tip === null || parents.includes(tip);
  if (!isOnTip && type === "task.claimed") {
    throw refusal("the task has moved on since this claim was signed", "read it, and sign again");
  }
  const commit = writeRecord(objects, { id, type, ...event }, { ref, parents, now: context.now() });
  const to = isOnTip ? commit : writeJoin(objects, [tip, commit]);
  return { ref, commit, updates: [{ name: ref, from, to }] };
}

function envelopeOf({ payload, signatures }: SignedEvent): Envelope {
  if (payload.length > MAX_PAYLOAD_BYTES) {
    throw misuse(`the payload is over ${MAX_PAYLOAD_BYTES} bytes`, "shorten it");
  }
  if (signatures.length === 0 || signatures.length > MAX_SIGNATURES) {
    throw misuse(`an event has from 1 to ${MAX_SIGNATURES} signatures`);
  }
  try {
    return parseJson(envelopeSchema(), payload, "the payload");
  } catch (error) {
    throw misuse(messageOf(error));
  }
}

function refOf(envelope: Envelope): string {
  if (envelope.type.startsWith("trust.")) return TRUST_REF;
  // A session may name its task, so the session's own field is looked for first.
  const kind = LOG_KINDS.find((kind) => envelope[kind] !== undefined);
  const ref = kind && logRef(kind, envelope[kind]!);
  if (ref && parseLogRef(ref)) return ref;
  throw misuse("the payload names no session, task or pr");
}
