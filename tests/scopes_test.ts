import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";
import { build } from "../scripts/build/build.ts";
import { RUNTIME_FLAGS } from "../src/program.ts";
import { Sandbox } from "./support/sandbox.ts";
import { startServer } from "./support/server.ts";
import { onPath, ROOT } from "./support/tools.ts";

const PROBE = `${ROOT}/tests/support/probe`;
const DENO_RUN = [Deno.execPath(), "run", `--config=${ROOT}/deno.json`, ...RUNTIME_FLAGS];

async function assertScopes(box: Sandbox, program: readonly string[]): Promise<void> {
  using given = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  using other = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  box.write("root/file", "");
  box.write("outside/file", "");
  const targets = {
    folders: [box.path("root"), box.path("outside")],
    ports: [given.addr.port, other.addr.port],
    programs: [onPath("true"), onPath("false")],
  };
  const { stdout, stderr } = await box.run([...program, JSON.stringify(targets)]);
  assert.equal(stderr, "");
  assert.deepEqual(JSON.parse(stdout), {
    "ceiling": ["read", "write", "env", "sys", "run", "net"],
    "http": ["read inside", "write inside", "given port"],
    "delivery": ["read inside", "write inside", "given port"],
    "upkeep": ["read inside", "write inside"],
    "dispatcher": ["read inside", "write inside"],
    "runner": ["named program"],
    "runner with no rules": [],
  });
}

Deno.test("in each scope the runtime denies all that was not given", async () => {
  using box = new Sandbox();
  await assertScopes(box, [...DENO_RUN, "--quiet", `${PROBE}/main.ts`]);
});

Deno.test({
  name: "a program built as Waymark is has the same ceiling and the same scopes",
  ignore: !Deno.env.get("WAYMARK_BIN"),
}, async () => {
  using box = new Sandbox();
  box.env.WAYMARK_CACHE = box.path("cache");
  const program = async (dir: string): Promise<void> => {
    const input = [`${PROBE}/main.ts`, `${PROBE}/probe_worker.ts`];
    const alias = { pathe: fileURLToPath(import.meta.resolve("pathe")) };
    await using probe = await rolldown({ input, resolve: { alias } });
    await probe.write({ dir });
  };
  await assertScopes(box, [await build({ offline: true, output: box.path("probe"), program })]);
});

Deno.test("a repository cannot lead the real server to read outside its root", async () => {
  using box = new Sandbox();
  box.init("outside");
  box.commit("outside", "Not served");
  box.git(".", "clone", "--quiet", "--bare", "--shared", "outside", "repos/borrower");
  await using server = await startServer(box, { root: "repos" });
  assert.notEqual((await box.run(["git", "clone", `${server.url}/borrower`])).code, 0);
  await server.says(/Requires read access to "[^"]*\/outside\//);
});

Deno.test("a repository cannot lead the real server to start git, even under --wake", async () => {
  using box = new Sandbox();
  box.init("upstream");
  box.commit("upstream", "First", { "policy.json": '{"version": 1}' });
  box.git("upstream", "update-ref", "refs/meta/policy", "HEAD");
  box.git("upstream", "config", "uploadpack.allowFilter", "true");
  const source = `file://${box.path("upstream")}`;
  box.git(".", "clone", "--quiet", "--mirror", "--filter=blob:none", source, "repos/partial");
  const rules = [{ ref: "refs/hub/*", run: ["git", "version"] }];
  box.write("repos/partial/wake.json", JSON.stringify({ rules }));
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  const response = await fetch(`${server.url}/partial/policy`);
  await response.body?.cancel();
  assert.equal(response.status, 500);
  // Starting a program first reads the environment, so either denial may be the one that comes.
  await server.says(/NotCapable: Requires (run|env) access/);
});

Deno.test("without --wake, not even the server's main thread can start a program", async () => {
  using box = new Sandbox();
  const main = box.write(
    "main.ts",
    `import { main } from ${JSON.stringify(`${ROOT}/src/cli/run.ts`)};
     Deno.addSignalListener("SIGUSR2", async () => {
       const run = async () => await new Deno.Command("true").output();
       console.log(await run().then(() => "started", (error) => error.name));
     });
     Deno.exit(await main());`,
  );
  for (const [flags, expected] of [[[], "NotCapable"], [["--wake"], "started"]] as const) {
    await using server = await startServer(box, { program: [...DENO_RUN, main], flags });
    server.signal("SIGUSR2");
    assert.equal((await server.says(/^(NotCapable|started)$/m))[0], expected);
  }
});
