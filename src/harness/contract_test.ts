// What every adapter must do, whatever its format.
import * as fc from "fast-check";
import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { opening, RESPONSE_USAGE, SESSION, turn } from "../../tests/support/transcripts.ts";
import { decode, encode } from "../bytes.ts";
import { AGENTS } from "./adapter.ts";
import { type Cursor, cursorSchema } from "./cursor.ts";
import { findLiveTranscript } from "./live.ts";
import { readTranscript } from "./read.ts";
import { markResumed } from "./resumed.ts";
import { viewEvent } from "./view.ts";
import { writeTranscript } from "./write.ts";

function read(from: string | Uint8Array, cursor?: Cursor) {
  const warnings: string[] = [];
  const reading = readTranscript(from, { cursor, warn: (message) => warnings.push(message) });
  const events = Array.from(reading.events, ({ id, line }) => {
    const event = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(line));
    equal(event.id, id);
    ok(!line.includes(0x0a));
    return event;
  });
  const said = events.flatMap((event) => viewEvent(event).items)
    .flatMap((item) => item.kind === "usage" ? [] : `${item.kind}: ${item.text}`);
  const stored = cursorSchema.parse(JSON.parse(JSON.stringify(reading.cursor())));
  return { ...reading, events, said, warnings, cursor: stored };
}

const saidIn = (n: number) => [
  `prompt: Prompt ${n}`,
  "reply: On it.",
  `call: make step${n}`,
  `result: Output ${n}`,
  `reply: Reply ${n}`,
];

for (const format of [...AGENTS, "plain"] as const) {
  const test = (name: string, fn: () => void | Promise<void>) =>
    Deno.test(`${format}: ${name}`, fn);
  const text = opening(format) + turn(format, 1) + turn(format, 2);
  const clean = read(encode(text));

  test("is known by its content, and gives what was said once, without bookkeeping", () => {
    equal(clean.format, format);
    equal(clean.session, format === "plain" ? null : SESSION);
    deepEqual(clean.said, [...saidIn(1), ...saidIn(2)]);
    equal(new Set(clean.events.map((event) => event.id)).size, 10);
    deepEqual(clean.warnings, []);
  });

  test("counts each response's usage once", () => {
    const responses = format === "plain" ? 0 : 4;
    const { input, cached, output } = RESPONSE_USAGE;
    deepEqual(clean.cursor.usage, {
      input: input * responses,
      cached: cached * responses,
      output: output * responses,
    });
  });

  test("gives the same events wherever the file is cut between readings", async () => {
    using box = new Sandbox();
    const cuts = fc.array(fc.nat(text.length), { maxLength: 6 });
    await fc.assert(
      fc.property(cuts, (ends) => {
        let cursor: Cursor | undefined;
        const events = [...ends.sort((a, b) => a - b), text.length].flatMap((end) => {
          const reading = read(box.write("t", text.slice(0, end)), cursor);
          cursor = reading.cursor;
          return reading.events;
        });
        deepEqual(events, clean.events);
        deepEqual(cursor?.usage, clean.cursor.usage);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("keeps no conversation text in its cursor", () => {
    ok(!/Prompt|Reply|Output|step/.test(JSON.stringify(clean.cursor)));
  });

  test("starts again, with the same ids, when the file was rewritten", () => {
    const later = [2, 3, 4].map((n) => turn(format, n)).join("");
    const again = read(encode(opening(format) + later), clean.cursor);
    ok(again.fromStart);
    deepEqual(again.events[0], clean.events[5]);
    deepEqual(again.events[4], clean.events[9]);
  });

  test("reads untidy files as it does a clean one", () => {
    const records = text.trim().split("\n").map((line) => JSON.parse(line));
    const untidy = [
      text.trimEnd(),
      `\ufeff${text}`,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      `\n${text.replaceAll("\n", " \n\n")}`,
      text.replace(/\n(.*)\n/g, "$1\n"),
      JSON.stringify(records),
      records.map((record) => JSON.stringify(Object.fromEntries(Object.entries(record).reverse())))
        .join("\n"),
      JSON.stringify(records, null, 2),
      JSON.stringify({ messages: records }, null, 2),
      records.map((record) => JSON.stringify(record, null, 2)).join("\n"),
    ];
    for (const variant of untidy) {
      const { events, warnings } = read(encode(variant));
      deepEqual({ events, warnings }, { events: clean.events, warnings: [] }, variant);
    }
  });

  test("keeps a broken line as text, in its place, and gives its number", () => {
    const before = opening(format) + turn(format, 1);
    const { said, warnings } = read(encode(`${before}{"cut": "sho\n${turn(format, 2)}`));
    deepEqual(said, [...saidIn(1), 'note: {"cut": "sho', ...saidIn(2)]);
    match(warnings.join(), new RegExp(`^line ${before.split("\n").length} `));
  });

  test("keeps a record of an unknown type", () => {
    const { events } = read(encode(`${text}{"type":"hologram","shape":"cube"}\n`));
    match(JSON.stringify(events[10]), /"shape":"cube"/);
  });

  test("leaves out resumed context, whole or cut short, and keeps the words around it", () => {
    const briefing = markResumed("OLD WORDS\n".repeat(20));
    const resumedLine = JSON.stringify({ point: "a".repeat(40), event: { id: "OLD WORDS" } });
    const { events, said } = read(encode(
      opening(format) + turn(format, 1, { prompt: `${briefing}Carry on`, output: briefing }) +
        turn(format, 2, { output: briefing.slice(0, 100) }) +
        turn(format, 3, { output: briefing.slice(100) }) +
        turn(format, 4, { output: `${resumedLine}\n${resumedLine}\n` }),
    ));
    ok(!JSON.stringify(events).includes("OLD WORDS"));
    equal(said[0], "prompt: Carry on");
    equal(events.length, 20);
  });
}

for (const agent of AGENTS) {
  Deno.test(`${agent}: a written conversation is found, and only what follows it is read`, () => {
    using box = new Sandbox();
    const projects = { [box.path("work")]: "work" };
    box.write("home/.gemini/projects.json", JSON.stringify({ projects }, null, 2));
    const context = box.context("work");
    const { session, path } = writeTranscript(agent, [{ role: "user", text: "Old" }], context);
    match(decode(Deno.readFileSync(path)), /Old/);

    const live = { agent, session, path };
    deepEqual(findLiveTranscript(context), live);
    deepEqual(findLiveTranscript(box.context("work/sub"), { workTree: box.path("work") }), live);
    equal(findLiveTranscript(box.context("elsewhere")), undefined);
    const variable = { claude: "CLAUDE_CODE_SESSION_ID", codex: "CODEX_SESSION_ID" };
    const env = { ...box.env, [agent === "gemini" ? "GEMINI_CLI" : variable[agent]]: session };
    deepEqual(findLiveTranscript({ cwd: box.path("work/sub"), env }), live);

    Deno.writeTextFileSync(path, turn(agent, 1, {}, session), { append: true });
    deepEqual(read(path).said, saidIn(1));
  });
}

Deno.test("a plain event with a string id is stored byte for byte; any other gets one", () => {
  const given = '{"id": "e1", "n": 12345678901234567890}';
  const { events } = readTranscript(encode(`${given}\n{"id":7}\n{"id":7}`), { warn() {} });
  const [first, second, third] = Array.from(events);
  equal(decode(first.line), given);
  deepEqual(JSON.parse(decode(second.line)), { id: second.id, given_id: 7 });
  ok(second.id !== third.id);
});

Deno.test("a half-written tail waits in a file, and is kept as text from a pipe", () => {
  using box = new Sandbox();
  const text = '{"id":"a"}\n{"id":"b","te';
  const live = read(box.write("t", text));
  deepEqual(live.events, [{ id: "a" }]);
  match(live.warnings[0], /^line 2 .* waits for the next save/);
  equal(read(encode(text)).events[1].text, '{"id":"b","te');
});

Deno.test("a file with no record is refused, and many broken lines are counted", () => {
  const junk = "NAME=value\n".repeat(30);
  throws(() => read(encode(junk)), /is not a transcript/);
  const { events, warnings } = read(encode(junk + opening("codex")));
  deepEqual([events.length, warnings.length], [30, 11]);
  equal(warnings[10], "so are 20 more lines, up to line 30");
});

Deno.test("a record nested too deeply is kept as text", () => {
  const deep = `{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  equal(read(encode(`${deep}\n{}\n`)).events[0].text, deep);
});

Deno.test("a missing file, a folder, half a document, UTF-16 and an endless line each say what is wrong", () => {
  using box = new Sandbox();
  throws(() => read(box.path("absent")), /there is no transcript at/);
  throws(() => read(box.root), /is not a file/);
  throws(
    () => read(encode('{\n  "messages": [\n    {"id"')),
    /one JSON document, but is cut short/,
  );
  throws(() => read(Uint8Array.of(0xff, 0xfe, 0x7b, 0)), /is UTF-16/);
  throws(() => read(new Uint8Array(42_000_000).fill(0x61)), /a line of over 40 MB/);
});

Deno.test("gemini: the last writing of a message wins, and one revised later is not lost", () => {
  const says = (content: string) => `${JSON.stringify({ id: "m", type: "gemini", content })}\n`;
  const draft = opening("gemini") + says("Draft");
  deepEqual(read(encode(draft + says("Final"))).said, ["reply: Final"]);
  deepEqual(read(encode(draft + says("Final")), read(encode(draft)).cursor).said, ["reply: Final"]);
});
