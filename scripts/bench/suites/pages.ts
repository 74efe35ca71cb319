import { Daemon } from "../../../tests/support/server.ts";
import { generateHub } from "../inputs/hub.ts";
import { generatePoints } from "../inputs/points.ts";
import { type Bench, interleave } from "../suite.ts";

/** The address of each page, by its name, in a repository of one size. */
type Addresses = Readonly<Record<string, string>>;

export default async function (bench: Bench): Promise<void> {
  await using servers = new AsyncDisposableStack();
  const [few, many] = [100, bench.quick ? 1_000 : 10_000];
  const small = await pagesAt(bench, few, servers);
  const large = await pagesAt(bench, many, servers);
  for (const name of Object.keys(small)) {
    const timed = [large[name], small[name]].map((url) => ({ run: () => load(url) }));
    const [ours, other] = await interleave(timed, { rounds: 41, warmUps: 20 });
    const work = `Page: ${name}, ${many.toLocaleString("en")} records`;
    bench.report({ work, beside: `the same at ${few}`, amounts: [ours, other], atMost: 2 });
  }
}

async function pagesAt(
  bench: Bench,
  size: number,
  servers: AsyncDisposableStack,
): Promise<Addresses> {
  const { box, seed } = bench;
  const serve = async (cwd: string): Promise<string> => {
    const server = servers.use(new Daemon(box, [bench.waymark, "web", "--port", "0"], { cwd }));
    return (await server.says(/http:\S+(?=\/$)/m))[0];
  };
  const { path, ids } = await generateHub(box, `hub-${size}`, {
    sessions: size,
    tasks: size,
    pulls: size,
    seed,
  });
  const { path: clone, points, commits } = generatePoints(box, `points-${size}`, size, seed);
  const [hub, code] = [await serve(path), await serve(clone)];
  return {
    "overview": hub,
    "pull requests": `${hub}/pulls`,
    "a pull request": `${hub}/pulls/${ids.pr[0]}`,
    "tasks": `${hub}/tasks`,
    "a parent task": `${hub}/tasks/${ids.task[0]}`,
    "sessions": `${hub}/sessions`,
    "a session": `${hub}/sessions/${ids.session[0]}`,
    "members": `${hub}/members`,
    "usage": `${hub}/usage`,
    "memory": `${hub}/memory`,
    "Points": `${code}/points`,
    "a Point": `${code}/points/${points[50]}`,
    "a search with a full page of matches": `${code}/points?q=e`,
    "a search with no match, first page": `${code}/points?q=xyzzy`,
    "code": `${code}/code`,
    "a file": `${code}/tree/${commits.at(-1)}/notes.txt`,
    "a raw file": `${code}/raw/${commits.at(-1)}/notes.txt`,
    "history": `${code}/history/${commits.at(-1)}`,
    "a commit and its why": `${code}/commit/${commits[50]}`,
  };
}

async function load(url: string): Promise<void> {
  const response = await fetch(url);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
}
