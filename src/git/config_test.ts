import { deepEqual, equal, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { tools } from "../../tests/support/tools.ts";
import { editConfig } from "./config/edit.ts";
import { readConfigFile } from "./config/load.ts";
import { findRepository } from "./discover.ts";

Deno.test(
  "a config file is accepted, and read, exactly as git does",
  { ignore: !tools.newGit },
  async () => {
    using box = new Sandbox({ newGit: true });
    const piece = fc.constantFrom(
      ...[
        "\n[Core]",
        '\n[remote "Up \\"x\\""]',
        "\nName = ",
        "\r\nflag",
        "\n",
        " ",
        "\t",
        "é",
        "x",
      ],
      ...['"', '" a # b "', "\\\n", "\\\r\n", "\\n", "\\q", "#", ";", "=", "\r\n"],
    );
    let accepted = 0;
    for (
      const pieces of await fc.sample(fc.array(piece, { maxLength: 7 }), { seed: 3, numRuns: 300 })
    ) {
      const text = `\uFEFF[a]\nkey = ${pieces.join("")}`;
      const path = box.write("config", text);
      const { code, stdout } = await box.run(["git", "config", "--file", path, "--list", "-z"]);
      if (code !== 0) {
        throws(
          () => readConfigFile(path).settings,
          /line \d+ of .* is not valid/,
          JSON.stringify(text),
        );
        continue;
      }
      const ours = readConfigFile(path).settings.map(({ key, value }) =>
        value === null ? key : `${key}\n${value}`
      );
      deepEqual(ours, stdout.split("\0").slice(0, -1), JSON.stringify(text));
      accepted++;
    }
    ok(accepted > 100);
  },
);

Deno.test("includes, conditions and the environment override in git's order", () => {
  using box = new Sandbox();
  const work = box.init("home/job (old)/work");
  box.git(work, "remote", "add", "origin", "https://example.com/team/work");
  const conditions = {
    folder: "gitdir:~/job (old)/",
    nocase: "gitdir/i:WORK/",
    branch: "onbranch:ma*",
    url: "hasconfig:remote.*.url:https://example.com/**",
    classes: "gitdir:~/[i-k]ob*/w?rk/.git",
    other: "gitdir:elsewhere/",
    shallow: "gitdir:~/*/.git",
  };
  for (const [name, condition] of Object.entries(conditions)) {
    box.write(`home/${name}.inc`, `[seen]\nby = ${name}`);
    box.git(work, "config", "--global", `includeIf.${condition}.path`, `${name}.inc`);
  }
  box.git(work, "config", "seen.by", "local");
  const expected = box.git(work, "config", "--get-all", "seen.by").split("\n");
  deepEqual(expected, ["folder", "nocase", "branch", "url", "classes", "local"]);

  using repo = findRepository(work, {
    ...box.env,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "Seen.By",
    GIT_CONFIG_VALUE_0: "counted",
    GIT_CONFIG_PARAMETERS: `'seen.by'='it'\\''s passed' 'seen.flag'=`,
  });
  deepEqual(repo.config.all("seen.by"), [...expected, "counted", "it's passed"]);
  equal(repo.config.boolean("seen.flag"), true);
});

Deno.test("an edit is read back by git, and undoing it restores the file", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("work"));
  const before = box.write("work/.git/config", "[core]\n\tbare = false # mine\n[x]\n\ty = 1\n");
  const original = box.read(before);
  for (
    const value of await fc.sample(fc.string({ unit: fc.constantFrom(...' \t\n"\\#;aé') }), {
      seed: 4,
      numRuns: 40,
    })
  ) {
    editConfig(repo, { 'remote.a "b".url': () => [value], "x.y": (values) => [...values, "2"] });
    equal(box.git("work", "config", "-z", 'remote.a "b".url'), `${value}\0`.trimStart());
    equal(box.git("work", "config", "--get-all", "x.y"), "1\n2");
    editConfig(repo, { 'remote.a "b".url': () => [], "x.y": (values) => values.slice(0, -1) });
    equal(box.read(before), original);
  }
});

Deno.test("an edit keeps bytes that are not UTF-8", () => {
  using box = new Sandbox();
  const repo = box.open(box.init("work"));
  const latin1 = (text: string) => Uint8Array.from(text, (char) => char.charCodeAt(0));
  const path = box.path("work/.git/config");
  Deno.writeFileSync(path, latin1("[user]\n\tname = M\xfcller\n"));
  editConfig(repo, { "x.y": () => ["1"] });
  deepEqual(Deno.readFileSync(path), latin1("[user]\n\tname = M\xfcller\n[x]\n\ty = 1\n"));
});
