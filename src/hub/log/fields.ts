/** The kinds of field that events are made of. */
import * as z from "zod/mini";
import type { Oid } from "../../git/hash.ts";
import { branchRef } from "../../git/refs/name.ts";
import { once } from "../../once.ts";

/** An object id as payloads spell it. */
export function qualify(oid: Oid): string {
  return `${oid.length === 64 ? "sha256" : "sha1"}:${oid}`;
}

/** An object id as git spells it, from either spelling. */
export function unqualify(text: string): Oid {
  return text.replace(/^sha(1|256):/, "");
}

const OID = /^((sha1:)?[0-9a-f]{40}|(sha256:)?[0-9a-f]{64})$/;
const ZONE = /Z$|GMT|UT|[ECMP][SD]T|:\d\d(\.\d+)? ?[+-]\d/i;

export const text = once(() => z.string());

/** Read bare or qualified; written qualified. */
export const oid = once(() =>
  z.codec(z.string().check(z.regex(OID, "not an object id")), text(), {
    decode: unqualify,
    encode: qualify,
  })
);

/** Like `oid`, where git+ stored whatever was typed. Such a value is shown, and matches nothing. */
export const typedOid = once(() =>
  z.codec(text(), text(), {
    decode: unqualify,
    encode: (value) => OID.test(value) ? qualify(value) : value,
  })
);

/** Read from anything that parses as a date, with UTC where no zone is given; kept as ISO 8601. */
export const time = once(() =>
  z.codec(
    z.string().check(z.refine((value) => !Number.isNaN(millisecondsOf(value)), "not a date")),
    text(),
    {
      decode: (value) => new Date(millisecondsOf(value)).toISOString(),
      encode: (value) => value,
    },
  )
);

/** A full ref name; a short one is read as a branch. */
export const refName = once(() =>
  z.codec(text(), text(), { decode: branchRef, encode: (name) => name })
);

/** A field that may be left out, and then reads as null. */
export function maybe<T extends z.ZodMiniType>(field: T): z.ZodMiniDefault<z.ZodMiniNullable<T>> {
  return z._default(z.nullable(field), null);
}

/** A list that may be left out, and then reads as empty. */
export function many<T extends z.ZodMiniType>(item: T): z.ZodMiniDefault<z.ZodMiniArray<T>> {
  return z._default(z.array(item), () => []);
}

/** Text that may be left out, and then reads as empty. */
export const prose = once(() => z._default(text(), ""));

export const texts = once(() => many(text()));
export const maybeText = once(() => maybe(text()));
export const optionalText = once(() => z.optional(text()));

/** A date with no zone would be read in the machine's own, and replicas would disagree. */
function millisecondsOf(date: string): number {
  if (ZONE.test(date)) return Date.parse(date);
  return Date.parse(/\dT\d/i.test(date) ? `${date}Z` : `${date} UTC`);
}
