import assert from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { loadRules } from "./load.ts";
import { fires } from "./rule.ts";

const RULE = { ref: "refs/hub/task/*", run: ["sh", "-c", "true"] };

function load(box: Sandbox, file: string | object, env: Record<string, string> = {}) {
  box.write("wake.json", typeof file === "string" ? file : JSON.stringify({ rules: [file] }));
  return loadRules({ commonDir: box.root, workTree: null }, { ...box.env, ...env })!;
}

Deno.test("a file with a BOM, CRLF, comments and trailing commas reads as a clean one", () => {
  using box = new Sandbox();
  const typed = '\uFEFF{\r\n// mine\r\n"rules": [\r\n' + JSON.stringify(RULE) + ",\r\n],}";
  assert.deepEqual(load(box, typed), load(box, RULE));
});

Deno.test("a number in quotes, and an empty name, mean what they can only mean", () => {
  using box = new Sandbox();
  const clean = load(box, { ...RULE, concurrency: 2, timeout: 60 });
  for (const name of [null, "", " "]) {
    assert.deepEqual(
      load(box, { ...RULE, name, on: null, concurrency: "2", timeout: "60" }),
      clean,
    );
  }
});

Deno.test("a mistake is reported with its line, column and field", () => {
  using box = new Sandbox();
  const file = (rule: string) => `{"rules": [\n  {${rule}}\n]}`;
  const cases = [
    [
      '"ref": "refs/heads/*", "run": ["sh"]',
      /wake.json:2:11: rules\[0\].ref must be under refs\/hub/,
    ],
    ['"ref": "refs/hub/*/x", "run": ["sh"]', /:2:11: rules\[0\].ref may have \* only at its end/],
    ['"ref": "refs/hub/*", "Run": ["sh"]', /:2:32: rules\[0\].Run is not a setting/],
    ['"ref": "refs/hub/*", "run": "sh x"', /:2:32: rules\[0\].run must be a list/],
    ['"ref": "refs/hub/*", "run": ["sh"], "name": "a\\nb"', /name must be one line/],
    ['"ref": "refs/hub/*", "run": []', /rules\[0\].run must name a program/],
    ['"ref": "refs/hub/*"', /:2:3: rules\[0\].run must be a list/],
    ['"ref": "refs/hub/*", "run": ["sh x"]', /:2:32: rules\[0\].run names "sh x", and there is no/],
    ['"ref": "refs/hub/*" "run": ["sh"]', /:2:24: this is not JSON \(comma expected\)/],
    ['"ref": "refs/hub/*", "ref": "x"', /:2:25: "ref" is given twice/],
    ['"ref": "refs/hub/*", "run": ["sh"], "timeout": "soon"', /timeout must be seconds/],
    ['"ref": "refs/hub/*", "run": ["sh"], "concurrency": 0', /concurrency must be a whole number/],
    ['"ref": "refs/hub/*", "run": ["sh"], "cwd": "gone"', /cwd names .*gone, which is no folder/],
    ['"ref": "refs/hub/*", "run": ["sh"], "env": {"LD_PRELOAD": "x"}', /Deno forbids/],
  ] as const;
  for (const [rule, expected] of cases) assert.throws(() => load(box, file(rule)), expected);
  assert.throws(() => load(box, ""), /wake.json:1:1: this is not JSON/);
  assert.throws(() => load(box, '{"rules": ['), /, at the end of the file/);
  assert.throws(() => load(box, "```json\n{}\n```"), /:1:1: .*, at ```json/);
  assert.throws(() => load(box, "[]"), /the file must be an object with "rules"/);
  assert.throws(() => load(box, "[".repeat(200_000)), /wake.json nests/);
});

Deno.test("a program is found once, from the rule's folder or its PATH", () => {
  using box = new Sandbox();
  const agent = box.write("bin/agent", "#!/bin/sh\n", 0o755);
  const pathOf = (rule: object) => load(box, { ...RULE, ...rule })[0].program.path;
  assert.equal(pathOf({ run: ["bin/agent"] }), agent);
  assert.equal(pathOf({ run: ["./agent"], cwd: "bin" }), agent);
  assert.equal(pathOf({ run: ["agent"], env: { PATH: box.path("bin") } }), agent);
  assert.throws(() => pathOf({ run: ["agent"], cwd: "bin" }), /no such executable/);
});

Deno.test("a program gets no variable that is not ordinary or named by its rule", () => {
  using box = new Sandbox();
  const own = { WAYMARK_KEY: "k", SSH_AUTH_SOCK: "s", ANY_SECRET: "a", MODEL_KEY: "m" };
  const rule = { ...RULE, passEnv: ["MODEL_KEY"], env: { ROLE: "ci" }, timeout: "15m" };
  const [{ program }] = load(box, rule, own);
  const { PATH, HOME } = box.env;
  assert.deepEqual(program.env, { PATH, HOME, NO_COLOR: "1", MODEL_KEY: "m", ROLE: "ci" });
  assert.equal(program.timeoutSeconds, 900);
});

Deno.test("a rule fires for its refs and its types", () => {
  using box = new Sandbox();
  const event = { ref: "refs/hub/task/1", type: "task.opened", commit: "c" };
  const cases = [
    [{}, true],
    [{ ref: "refs/hub/**", on: [] }, true],
    [{ ref: "refs/hub/task/1", on: ["task.closed", "*"] }, true],
    [{ ref: "refs/hub/task/" }, false],
    [{ ref: "refs/hub/pr/*" }, false],
    [{ on: ["task.closed"] }, false],
  ] as const;
  for (const [rule, expected] of cases) {
    assert.equal(fires(load(box, { ...RULE, ...rule })[0].trigger, event), expected);
  }
});
