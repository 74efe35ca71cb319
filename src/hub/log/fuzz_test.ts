import { equal, ok } from "node:assert/strict";
import { fuzz } from "../../../tests/support/fuzz.ts";
import { decode, encode } from "../../bytes.ts";
import { eventsOf } from "../kinds/kinds.ts";
import { logRef } from "../names.ts";
import { decodePayload } from "./events.ts";
import { time } from "./fields.ts";

const OID = `sha1:${"a".repeat(40)}`;
const ENVELOPE = { version: 1, repo: "r", id: "i", trustHead: OID, parents: [OID] };
const SAMPLES = [
  {
    issuedAt: "2027-01-02T10:39:31.822Z",
    type: "session.produced",
    commits: [OID],
    usage: { inputTokens: 1 },
  },
  {
    issuedAt: "2027-01-02T10:39",
    type: "session.opened",
    agent: {},
    context: { instructions: OID },
  },
  { issuedAt: "Jan 2 2027 10:39", type: "event.redacted", target: "t", targetCommit: OID },
].map((event) => encode(JSON.stringify({ ...ENVELOPE, ...event })));

fuzz("payloads", () => SAMPLES, (input) => {
  const { envelope } = decodePayload(eventsOf(logRef("session", "s")), decode(input));
  if (envelope) ok(Number.isFinite(Date.parse(envelope.issuedAt)));
});

Deno.test("a date reads as the same moment in every time zone", () => {
  const spellings = [
    "2027-01-02T10:00",
    "2027-01-02 10:00",
    "Jan 2 2027 10:00",
    "2027-01-02T11:00+01:00",
  ];
  const zone = Deno.env.get("TZ");
  try {
    Deno.env.set("TZ", "Asia/Tokyo");
    for (const date of spellings) equal(time().parse(date), "2027-01-02T10:00:00.000Z");
  } finally {
    if (zone === undefined) Deno.env.delete("TZ");
    else Deno.env.set("TZ", zone);
  }
});
