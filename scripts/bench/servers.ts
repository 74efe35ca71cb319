/** The servers that the git rows compare, and what they use while they work. Linux only. */
import { listFolder, readText } from "../../src/files.ts";
import { gitAnswer } from "../../tests/support/git_requests.ts";
import { HubWriter, keyOf } from "../../tests/support/hub.ts";
import { gitHttpBackend, listen } from "../../tests/support/remotes.ts";
import { credentialFor, startServer, withCredential } from "../../tests/support/server.ts";
import type { Bench } from "./suite.ts";

const MS_A_TICK = 10;

/** A server that can be given new, empty repositories. */
export interface GitServer extends AsyncDisposable {
  /** Gives its URL, with whatever credential it takes. */
  create(name: string): Promise<string>;
}

/** `waymark serve`, with an agent's key behind every request. */
export async function waymarkServer(
  { box, waymark }: Bench,
): Promise<GitServer & { readonly url: string; peakMegabytes(): number }> {
  Deno.mkdirSync(box.path("hub"), { recursive: true });
  const server = await startServer(box, { root: "hub", program: [waymark] });
  return {
    url: server.url,
    async create(name) {
      const rights = ["repo.read", "source.push"];
      const { hub } = await HubWriter.create(box, box.init(`hub/${name}`, "--bare"), {
        claude: rights,
      });
      const credential = await credentialFor(hub, await keyOf("claude"), rights);
      return withCredential(`${server.url}/${name}`, credential);
    },
    peakMegabytes: () =>
      Number(/VmHWM:\s*(\d+)/.exec(readText(`/proc/${server.pid}/status`)!)![1]) / 1024,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}

/** `git http-backend`, syncing to disk as Waymark does. It authenticates nobody and checks less. */
export function gitServer({ box }: Bench): GitServer {
  const server = listen((request) => gitHttpBackend(box, request));
  return {
    create(name) {
      const path = box.init(`git/${name}`, "--bare");
      box.git(path, "config", "core.fsync", "all");
      box.git(path, "config", "receive.autogc", "false");
      return Promise.resolve(`${server.url}/git/${name}`);
    },
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}

/** Sends a prepared push as git would, listing the refs first. Throws unless it is taken. */
export async function replayPush(url: string, body: Uint8Array<ArrayBuffer>): Promise<void> {
  await gitAnswer(url, "info/refs?service=git-receive-pack");
  const report = await gitAnswer(url, "git-receive-pack", body);
  if (!/unpack ok\n....ok /.test(report)) throw new Error(`the push was not taken: ${report}`);
}

/** The CPU milliseconds that this process's descendants use during some work. Ours do not count. */
export async function serverCpu(work: () => Promise<unknown>): Promise<number> {
  const before = descendantTicks(Deno.pid);
  await work();
  return (descendantTicks(Deno.pid) - before) * MS_A_TICK;
}

function descendantTicks(pid: number, countsOwn = false): number {
  const fields = readText(`/proc/${pid}/stat`)?.replace(/^.*\) /, "").split(" ").map(Number);
  if (!fields) return 0;
  const [user, system, endedUser, endedSystem] = fields.slice(11, 15);
  const children = listFolder(`/proc/${pid}/task`)
    .flatMap(({ name }) => readText(`/proc/${pid}/task/${name}/children`)?.match(/\d+/g) ?? []);
  const own = (countsOwn ? user + system : 0) + endedUser + endedSystem;
  return children.reduce((sum, child) => sum + descendantTicks(Number(child), true), own);
}
