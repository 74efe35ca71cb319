import { credentialFor, startServer, withCredential } from "../../../tests/support/server.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { type GeneratedHub, generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, interleave } from "../suite.ts";

export default async function (bench: Bench): Promise<void> {
  const { box, seed, quick, waymark } = bench;
  const tasks = quick ? 200 : 10_000;
  const served = await generateHub(box, "project", { tasks, seed });
  await using server = await startServer(box, { program: [waymark] });
  const { hub } = await HubWriter.open(box, "project");
  const credential = await credentialFor(hub, served.keys.claude, ["repo.read"]);
  const hubUrl = withCredential(`${server.url}/project`, credential);
  const logs = `${tasks.toLocaleString("en")} logs`;

  await measure(bench, served, { cwd: "by-hub", url: hubUrl, title: `${logs}, with a hub` });
  await measure(bench, served, { cwd: "by-path", url: served.path, title: `${logs}, on disk` });
}

interface Setting {
  readonly cwd: string;
  readonly url: string;
  readonly title: string;
}

async function measure(bench: Bench, served: GeneratedHub, setting: Setting): Promise<void> {
  const { box, waymark, quick } = bench;
  const { cwd, url, title } = setting;
  const place = { cwd, env: { WAYMARK_KEY: served.keys.claude.path } };
  const run = (...argv: string[]): Promise<string> => execute(bench, argv, place);
  box.init(cwd);
  box.git(cwd, "remote", "add", "origin", url);

  const [enable, mirror] = await interleave([
    { run: () => run(waymark, "hub", "enable", "--yes") },
    { run: () => run("git", "clone", "--quiet", "--mirror", "--no-local", url, `../${cwd}.git`) },
  ], { rounds: 1, warmUps: 0 });
  bench.report({
    work: `\`hub enable\`, ${title}`,
    beside: "`git clone --mirror`, which verifies no signature",
    amounts: [enable, mirror],
  });

  const [sync, listing] = await interleave([
    { run: () => run(waymark, "hub", "sync") },
    { run: () => run("git", "ls-remote", "origin", "refs/hub/*") },
  ], { rounds: quick ? 3 : undefined });
  bench.report({
    work: `\`hub sync\` with nothing new, ${title}`,
    beside: "`git ls-remote`",
    amounts: [sync, listing],
    atMost: 2,
  });

  await besideFloor(bench, `\`hub status\`, ${title}`, ["hub", "status"], place);
  await besideFloor(
    bench,
    `\`task open\` and publish, ${title}`,
    ["task", "open", "--title", "x"],
    place,
  );
  // Every fourth task is free, and claiming one's own again renews the lease.
  const claim = (round: number): string[] => ["task", "claim", served.ids.task[4 * round]];
  await besideFloor(bench, `\`task claim\`, settled by the remote, ${title}`, claim, place);
}
