import { basename } from "pathe";
import { remove } from "../../../src/files.ts";
import { credentialFor, startServer, withCredential } from "../../../tests/support/server.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { type GeneratedHub, generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, interleave } from "../suite.ts";

export default async function (bench: Bench): Promise<void> {
  const { box, seed, quick } = bench;
  for (const tasks of [100, quick ? 200 : 10_000]) {
    const served = await generateHub(box, `project-${tasks}`, { tasks, seed });
    await exchanges(bench, served, tasks);
    await standingRemotes(bench, served, `${tasks.toLocaleString("en")} logs`);
    // So that the next server has nothing else to attend to.
    remove(served.path);
  }
}

async function exchanges(bench: Bench, served: GeneratedHub, tasks: number): Promise<void> {
  const { box, waymark } = bench;
  const name = basename(served.path);
  await using server = await startServer(box, { program: [waymark] });
  const { hub } = await HubWriter.open(box, name);
  const credential = await credentialFor(hub, served.keys.claude, ["repo.read"]);
  const hubUrl = withCredential(`${server.url}/${name}`, credential);
  const logs = `${tasks.toLocaleString("en")} logs`;

  // The target is for the size at which listing the refs is the work.
  const atMost = tasks > 100 ? 2 : undefined;
  await measure(bench, served, {
    cwd: `by-hub-${tasks}`,
    url: hubUrl,
    title: `${logs}, with a hub`,
    atMost,
  });
  await measure(bench, served, {
    cwd: `by-path-${tasks}`,
    url: served.path,
    title: `${logs}, on disk`,
    atMost,
  });
}

interface Setting {
  readonly cwd: string;
  readonly url: string;
  readonly title: string;
  /** For a sync with nothing new. */
  readonly atMost?: number;
}

async function measure(bench: Bench, served: GeneratedHub, setting: Setting): Promise<void> {
  const { box, waymark, quick } = bench;
  const { cwd, url, title, atMost } = setting;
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
    atMost,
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

  const openThere = [waymark, "task", "open", served.path, "--title", "x"];
  await besideFloor(bench, `\`hub sync\` of one new log, ${title}`, ["hub", "sync"], {
    ...place,
    prepare: () => run(...openThere),
  });
  const once = { ...place, rounds: 1, warmUps: 0 };
  await besideFloor(bench, `\`hub disable\`, ${title}`, ["hub", "disable"], once);
  await besideFloor(bench, `\`hub forget\`, ${title}`, ["hub", "forget"], once);
}

/** No server is running, and none of these commands asks the mirror. */
async function standingRemotes(bench: Bench, { path }: GeneratedHub, logs: string): Promise<void> {
  const place = { cwd: path, rounds: 3 };
  const url = "https://mirror.example.com/project";
  const add = (round: number): string[] => ["remote", "add", `mirror-${round}`, url];
  const drop = (round: number): string[] => ["remote", "remove", `mirror-${round}`];
  await besideFloor(bench, `\`remote add\`, ${logs}`, add, place);
  await besideFloor(bench, `\`remote list\` of five, ${logs}`, ["remote", "list"], place);
  await besideFloor(bench, `\`remote remove\`, ${logs}`, drop, place);
}
