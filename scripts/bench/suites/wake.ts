import { formatJson } from "../../../src/json.ts";
import { pushBody } from "../../../tests/support/git_requests.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { packOf } from "../../../tests/support/packs.ts";
import { credentialFor, startServer } from "../../../tests/support/server.ts";
import { Quarantine } from "../../../src/git/objects/quarantine.ts";
import { signRecord, writeRecord } from "../../../src/hub/write.ts";
import { readCommit } from "../../../src/git/commit.ts";
import { readTree } from "../../../src/git/tree.ts";
import { generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, interleave } from "../suite.ts";

export default async function (bench: Bench): Promise<void> {
  for (const logs of [10, bench.quick ? 200 : 10_000]) await measure(bench, logs);
}

async function measure(bench: Bench, logs: number): Promise<void> {
  const { box, seed } = bench;
  const name = `logs-${logs}`;
  const size = { tasks: logs / 2, sessions: logs / 2, seed };
  const { path, keys } = await generateHub(box, `${name}/project`, size);
  const writer = await HubWriter.open(box, path);
  const { repo, hub } = writer;

  // The woken program opens a pipe that this process is waiting on, which dates its start.
  const pipe = box.path(`${name}/started`);
  await execute(bench, ["mkfifo", pipe]);
  const rules = [{ ref: "refs/hub/*", on: ["task.opened"], run: ["sh", "-c", ': > "$0"', pipe] }];
  box.write(`${path}/wake.json`, formatJson({ rules }));
  const tips = repo.refs.list("refs/hub/").map(({ name, id }) => [name, id]);
  box.write(`${path}/wake.cursor.json`, formatJson(Object.fromEntries(tips)));

  const among = `${logs.toLocaleString("en")} logs`;
  for (const words of ["wake", "wake --dry-run", "wake status"]) {
    await besideFloor(bench, `\`${words}\` with nothing due, ${among}`, words.split(" "), {
      cwd: path,
    });
  }

  const program = [bench.waymark];
  await using server = await startServer(box, { root: name, flags: ["--wake"], program });
  const headers = { Authorization: `Bearer ${await credentialFor(hub, keys.claude)}` };
  let started: Promise<unknown>;

  async function pushTask(): Promise<void> {
    const ref = writer.newRef("task");
    const placement = { ref, parents: [], trust: await hub.requireTrust(), now: new Date() };
    const draft = { type: "task.opened", title: "Work" } as const;
    using objects = new Quarantine(repo);
    const record = await signRecord(draft, placement, [keys.claude.signer]);
    const to = writeRecord(objects, record, placement);
    const { tree } = readCommit(objects, to);
    const ids = [to, tree, ...readTree(objects, tree).map(({ id }) => id)];
    const pack = packOf(...ids.map((id) => objects.read(id)));
    const body = pushBody([{ name: ref, from: null, to }], pack);

    started = Deno.readFile(pipe);
    const url = `${server.url}/project/git-receive-pack`;
    const report = await (await fetch(url, { method: "POST", headers, body })).text();
    if (!report.includes(`ok ${ref}`)) throw new Error(`the push was refused: ${report}`);
  }

  const [woken, floor] = await interleave([
    { prepare: pushTask, run: () => started },
    { run: () => execute(bench, [bench.floor]) },
  ], { rounds: bench.quick ? 5 : 41 });
  const work = `Push answered → woken program started, ${among}`;
  bench.report({ work, beside: "floor", amounts: [woken, floor], atMost: 2 });
}
