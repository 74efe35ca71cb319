import { deepEqual, equal, ok } from "node:assert/strict";
import { dirname, resolve } from "pathe";
import { referencePages } from "../scripts/reference.ts";
import { filesBelow, stat } from "../src/files.ts";
import { shellQuote } from "../src/program.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { ROOT } from "./support/tools.ts";

const manual = filesBelow(`${ROOT}/docs`).filter((name) => name.endsWith(".md")).map((name) =>
  `docs/${name}`
);
const pages = ["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "SECURITY.md", ...manual]
  .map((path) => ({ path, text: Deno.readTextFileSync(`${ROOT}/${path}`) }));

// A page's `sh` blocks run in order, in one shell, in an empty folder. `console` blocks do not run.
for (const { path, text } of pages) {
  const script = [...text.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, block]) => block).join("\n");
  if (script === "") continue;
  Deno.test(
    `the examples in ${path} work as typed`,
    { ignore: Deno.build.os === "windows" },
    async () => {
      using box = new Sandbox();
      const start = WAYMARK.map(shellQuote).join(" ");
      box.write("bin/waymark", `#!/bin/sh\nexec ${start} "$@"\n`, 0o755);
      box.write("bin/point", `#!/bin/sh\nexec ${start} point "$@"\n`, 0o755);
      Deno.mkdirSync(box.path("empty"));
      const endJobs = `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT`;
      const { code, stderr } = await box.run([
        "bash",
        "-euxo",
        "pipefail",
        "-c",
        `${endJobs}\n${script}`,
      ], {
        cwd: "empty",
        env: { PATH: `${box.path("bin")}:${box.env.PATH}` },
      });
      equal(code, 0, stderr.slice(-2000));
    },
  );
}

Deno.test("every link leads to a file and a heading that exist", () => {
  const anchorsOf = (file: string) =>
    [...Deno.readTextFileSync(file).matchAll(/^#+ (.*)/gm)]
      .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, to, anchor]) => {
        const file = to ? resolve(ROOT, dirname(path), to) : resolve(ROOT, path);
        return !stat(file) || (anchor && !anchorsOf(file).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`)
  );
  deepEqual(broken, []);
});

Deno.test("the README lists every page of the manual", () => {
  for (const path of manual) ok(pages[0].text.includes(`](${path})`), path);
});

Deno.test("the pages that are made from the code are up to date", async () => {
  for (const [path, text] of await referencePages()) {
    ok(Deno.readTextFileSync(path) === text, `run \`deno task reference\` to update ${path}`);
  }
});
