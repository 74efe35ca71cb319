import * as fc from "fast-check";
import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { hasHooks, parseSettings, withHooks, withoutHooks } from "./json_settings.ts";
import { withoutServer, withServer } from "./json_settings.ts";

function roundTrip(text: string): void {
  const wired = withServer(withHooks(text, "file", "gemini"), "file", ["waymark", "mcp"]);
  const settings = parseSettings(wired, "file");
  ok(hasHooks(settings, "gemini"));
  deepEqual(Object(settings.mcpServers).waymark, { command: "waymark", args: ["mcp"] });
  equal(withServer(withHooks(wired, "file", "gemini"), "file", ["waymark", "mcp"]), wired);
  equal(withoutServer(withoutHooks(wired, "file"), "file"), text);
}

Deno.test("settings as people type them come back byte for byte", () => {
  const typed = [
    "{}",
    '{"hooks":{"AfterAgent":[{"hooks":[{"command":"mine"}]}]}}',
    '{\r\n\t"list": [1, 2] // why\r\n}\r\n',
    '{\n  "trailing": "comma",\n}\n',
    "{\n  // nothing yet\n}\n",
    '/* mine */ {"mcpServers": {"other": {"command": "x"}}}',
  ];
  typed.forEach(roundTrip);
});

Deno.test("any settings in any layout come back byte for byte", async () => {
  const settings = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  await fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), (value, indent) => {
      roundTrip(JSON.stringify(value, null, indent));
    }),
    { seed: 1 },
  );
});

Deno.test("a handler that the user added beside ours stays", () => {
  const wired = withHooks("{}", "file", "codex").replace(
    '"hooks": [',
    '"hooks": [{"command": "mine"},',
  );
  deepEqual(parseSettings(withoutHooks(wired, "file"), "file"), {
    hooks: { SessionStart: [{ hooks: [{ command: "mine" }] }] },
  });
});

Deno.test("settings of the wrong shape are refused", () => {
  throws(() => withHooks("[]", "file", "codex"), /must be an object/);
  throws(
    () => withHooks('{"hooks": {"Stop": 1}}', "file", "codex"),
    /hooks.Stop in file is not a list/,
  );
  throws(() => withHooks('{"hooks": {}, "hooks": {}}', "file", "codex"), /"hooks" twice/);
});
