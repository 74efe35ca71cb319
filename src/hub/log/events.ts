import * as z from "zod/mini";
import { once } from "../../once.ts";
import { maybe, maybeText, oid, optionalText, text, time } from "./fields.ts";

/** The events of one kind of log: for each `type`, what makes its fields once they are needed. */
export type EventTable = Readonly<Record<string, Fields>>;

type Fields = () => z.core.$ZodShape;
type SchemaOf<F extends Fields> = z.ZodMiniObject<ReturnType<F>>;

/** As much as is known of an event without knowing its log. */
export interface AnyEvent {
  readonly type: string;
}

/** An event of the table as it is read: every field present, object ids bare. */
export type EventOf<Table extends EventTable> = {
  [Type in keyof Table & string]: Typed<Type, Table[Type], z.output<SchemaOf<Table[Type]>>>;
}[keyof Table & string];

/** An event of the table as a writer gives it: optional fields may be left out. */
export type DraftOf<Table extends EventTable> = {
  [Type in keyof Table & string]: Typed<Type, Table[Type], z.input<SchemaOf<Table[Type]>>>;
}[keyof Table & string];

/** Zod types an object with no fields as one that can have none, which would rule out `type`. */
type Typed<Type, F extends Fields, Values> =
  & { type: Type }
  & (keyof ReturnType<F> extends never ? unknown : Values);

/** What every payload carries besides its event's own fields. */
export const envelopeSchema = once(() =>
  z.object({
    version: z.literal(1),
    type: text(),
    repo: text(),
    session: optionalText(),
    task: optionalText(),
    pr: optionalText(),
    id: text(),
    issuedAt: time(),
    trustHead: maybe(oid()),
    /** The parents of the commit that holds the payload. git+ does not write it. */
    parents: z.optional(z.array(oid())),
  })
);
export type Envelope = z.output<ReturnType<typeof envelopeSchema>>;

/** The tombstone, which every session, task and pull request may hold. */
export const tombstoneEvents = {
  "event.redacted": () => ({ target: text(), targetCommit: oid(), reason: maybeText() }),
};
export type Tombstone = EventOf<typeof tombstoneEvents>;

/** Whether an event is a tombstone. */
export function isTombstone(event: AnyEvent | null | undefined): event is Tombstone {
  return event?.type === "event.redacted";
}

const schemas = new WeakMap<Fields, z.ZodMiniObject>();

/** The schema of one event type, built on first use; undefined for a type that the table lacks. */
export function schemaOf(table: EventTable, type: string): z.ZodMiniObject | undefined {
  if (!Object.hasOwn(table, type)) return undefined;
  return schemas.getOrInsertComputed(table[type], (fields) => z.object(fields()));
}

/** A payload that was understood, or why it was not. */
export type Decoded<Event> =
  | { readonly envelope: Envelope; readonly event: Event }
  | { readonly envelope: Envelope | null; readonly event: null; readonly problem: string };

/** Reads a payload's text. Fields that the table does not name are passed over. */
export function decodePayload<Table extends EventTable>(
  table: Table,
  payload: string,
): Decoded<EventOf<Table>> {
  let json: unknown;
  try {
    json = JSON.parse(payload);
  } catch {
    return { envelope: null, event: null, problem: "its payload is not JSON" };
  }
  const head = envelopeSchema().safeParse(json);
  if (!head.success) return { envelope: null, event: null, problem: faultyField(head.error) };

  const envelope = head.data;
  const body = schemaOf(table, envelope.type)?.safeParse(json);
  if (body === undefined) return { envelope, event: null, problem: "its event type is unknown" };
  if (!body.success) return { envelope, event: null, problem: faultyField(body.error) };
  return { envelope, event: { type: envelope.type, ...body.data } as EventOf<Table> };
}

/** Names the first field at fault, and never its value. */
export function faultyField(error: z.core.$ZodError): string {
  const field = error.issues[0].path.join(".");
  return field === "" ? "its payload is not an object" : `its \`${field}\` is missing or not valid`;
}
