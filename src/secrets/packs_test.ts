import assert from "node:assert/strict";
import { createScanner, defaultScanner } from "./scanner.ts";
import { scanSettings } from "./settings.ts";

const withPattern = (pattern: string) =>
  createScanner({ packs: [{ name: "acme", rules: [{ name: "badge", pattern }] }] });

Deno.test("a pack's rule finds and masks, in text and inside JSON strings", async () => {
  const scanner = await withPattern(String.raw`(?i)\bacme-\d{4}$`);
  assert.deepEqual(scanner.find({ note: "é😀 ACME-1234" }), [{
    field: "note",
    rule: "acme/badge",
  }]);
  assert.deepEqual(scanner.mask("é😀 acme-1234\r\nacme-12345"), {
    text: "é😀 [REDACTED]\r\nacme-12345",
    count: 1,
  });
  assert.deepEqual(scanner.maskJson(String.raw`{"out":"a\nacme-1234\nPASSWORD=hunter2"}`), {
    text: String.raw`{"out":"a\n[REDACTED]\nPASSWORD=[REDACTED]"}`,
    count: 2,
  });
});

Deno.test("an anchored rule sees a lone word as it is", async () => {
  const scanner = await withPattern(String.raw`^acme-\d{4}$`);
  assert.deepEqual(scanner.find({ note: "acme-1234" }), [{ field: "note", rule: "acme/badge" }]);
});

Deno.test("a pattern that would match the mask does not refuse masked text", async () => {
  const scanner = await withPattern("[A-Z]{8}");
  assert.deepEqual(scanner.mask("a ABCDEFGH b"), { text: "a [REDACTED] b", count: 1 });
  assert.deepEqual(scanner.find("a [REDACTED] b"), []);
});

Deno.test("patterns that hang a backtracking or a repeated search finish", async () => {
  const text = `${"a".repeat(20_000)}!`;
  assert.equal((await withPattern("^(a+)+$")).mask(text).count, 0);
  assert.doesNotMatch((await withPattern("a*b|a")).mask(text).text, /a/);
});

Deno.test("an unusable pattern is refused by name", async () => {
  await assert.rejects(withPattern("(?=a)b"), /acme\/badge is not a valid pattern/);
  await assert.rejects(withPattern("a*"), /acme\/badge matches empty text/);
  await assert.rejects(withPattern("[a-z]{1,900}[0-9]{1,900}"), /acme\/badge is too complex/);
});

Deno.test("the settings hold a bounded number of rules", () => {
  const rules = (count: number) => Array(count).fill({ name: "rule", pattern: "a" });
  assert.ok(scanSettings().safeParse({ packs: [{ name: "a", rules: rules(64) }] }).success);
  assert.ok(!scanSettings().safeParse({ packs: [{ name: "a", rules: rules(65) }] }).success);
});

Deno.test("personal data is masked only where a repository asks", async () => {
  const text =
    "Write to ci@example.com, call +44 20 7946 0958 or (202) 555-0143, at 12 Main Street.";
  const scanner = await createScanner({ personal: ["email", "phone", "address"] });
  assert.equal(defaultScanner.mask(text).count, 0);
  assert.equal(
    scanner.mask(text).text,
    "Write to [REDACTED], call [REDACTED] or [REDACTED], at [REDACTED].",
  );
  assert.equal((await createScanner({ personal: ["phone"] })).mask(text).count, 2);

  const harmless =
    "git@example.com:a.git icon@2x.png zod@4.6.7 2027-01-02T10:39:31+01:00 10.200.300.4000";
  assert.equal(scanner.mask(harmless).text, harmless);
});
