import { decode } from "../../src/bytes.ts";
import type { RefUpdate } from "../../src/git/refs/store.ts";
import { mintCredential } from "../../src/hub/auth/credential.ts";
import type { Hub } from "../../src/hub/hub.ts";
import { listen } from "../../src/server/listen.ts";
import type { ServerSettings } from "../../src/server/settings.ts";
import { UPKEEP } from "../../src/server/upkeep/tasks.ts";
import type { Signer } from "../../src/ssh/signer.ts";
import { type Sandbox, WAYMARK } from "./sandbox.ts";

/** Long enough for a loaded machine. A wait that ends well returns at once. */
const PATIENCE_MS = 60_000;

/** Waits until `look` gives something truthy, and gives that. */
export async function eventually<T>(
  what: string,
  look: () => T | Promise<T>,
  patienceMs: number = PATIENCE_MS,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline;) {
    const value = await look();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** A long-running Waymark command. Disposing of it sends SIGTERM and waits. */
export class Daemon implements AsyncDisposable {
  stdout = "";
  stderr = "";
  readonly pid: number;
  /** Its exit code, once all of its output has been read. */
  readonly exited: Promise<number>;
  readonly #child: Deno.ChildProcess;
  #running = true;
  #killed = false;

  constructor(box: Sandbox, argv: readonly string[], options: DaemonOptions = {}) {
    const { cwd, env } = options;
    const child = this.#child = box.command(argv, { cwd, env, stdin: "null" }).spawn();
    const read = async (name: "stdout" | "stderr"): Promise<void> => {
      for await (const chunk of child[name]) this[name] += decode(chunk);
    };
    this.pid = child.pid;
    const status = child.status.finally(() => this.#running = false);
    this.exited = Promise.all([status, read("stdout"), read("stderr")]).then(([{ code }]) => code);
  }

  /** Waits for a match on either stream, and fails if the process ends without one. */
  says(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(`${pattern}`, async () => {
      if (!this.#running) await this.exited;
      const match = pattern.exec(`${this.stdout}\n${this.stderr}`);
      if (!match && !this.#running) throw new Error(`ended without ${pattern}:\n${this.stderr}`);
      return match;
    });
  }

  signal(signal: Deno.Signal): void {
    // A killed process may be gone before its status has come, and signalling it then throws.
    if (this.#running && !this.#killed) this.#child.kill(signal);
    this.#killed ||= signal === "SIGKILL";
  }

  /** Ends it, and gives its exit code. */
  stop(signal: Deno.Signal = "SIGTERM"): Promise<number> {
    this.signal(signal);
    return this.exited;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }
}

export interface DaemonOptions {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
}

export interface ServeOptions extends DaemonOptions {
  /** The sandbox's own folder, unless given. */
  readonly root?: string;
  /** Any free one, unless given. */
  readonly port?: number;
  readonly flags?: readonly string[];
  /** The program under test, unless given. */
  readonly program?: readonly string[];
}

/** `waymark serve` as its own process, once it is ready. `url` has no final slash. */
export async function startServer(
  box: Sandbox,
  { root = ".", port = 0, flags = [], program = WAYMARK, ...options }: ServeOptions = {},
): Promise<Daemon & { readonly url: string; readonly port: number }> {
  const argv = [...program, "serve", "--root", box.path(root), "--port", `${port}`, ...flags];
  const daemon = new Daemon(box, argv, options);
  const [url, bound] = await daemon.says(/^https?:\/\/\S+:(\d+)$/m).catch(async (error) => {
    await daemon.stop("SIGKILL");
    throw error;
  });
  return Object.assign(daemon, { url, port: Number(bound) });
}

/** The app on a loopback port, in this process: quick to start, with no workers and no scopes. */
export interface LocalServer extends AsyncDisposable {
  readonly url: string;
  /** One line a request. */
  readonly log: readonly string[];
  /** Each batch of refs that moved. */
  readonly applied: readonly (readonly RefUpdate[])[];
}

/** Reach it with `box.run`, never `box.git`, which blocks. Its warnings go to `box.warnings`. */
export function serveInProcess(
  box: Sandbox,
  { now, root = ".", ...given }: Partial<ServerSettings> & { now?: () => Date } = {},
): LocalServer {
  const defaults = { hostname: "127.0.0.1", port: 0, urls: [], open: false, wake: false };
  const settings = { ...defaults, anonymousRate: 0, ...given, root: box.path(root) };
  const context = { ...box.context(root, now), env: {} };
  const log: string[] = [];
  const applied: (readonly RefUpdate[])[] = [];
  const { port, close } = listen({
    settings,
    context,
    applied: (_site, updates) => applied.push(updates),
    upkeep: ({ hub }, task) => UPKEEP[task](hub),
    log: (line) => log.push(line),
  });
  return { url: `http://127.0.0.1:${port}`, log, applied, [Symbol.asyncDispose]: close };
}

/** A credential for a hub's repository. By default it lists all that its signer holds. */
export async function credentialFor(
  hub: Hub,
  { signer }: { readonly signer: Signer },
  capabilities: readonly string[] = ["repo.admin"],
  terms: { audience?: string; ttlSeconds?: number; now?: Date } = {},
): Promise<string> {
  const { repoId: repo } = await hub.requireTrust();
  return mintCredential(signer, {
    repo,
    capabilities,
    ttlSeconds: 3600,
    now: new Date(),
    ...terms,
  });
}

/** A URL with the credential as its password, for stock git. */
export function withCredential(url: string, credential: string): string {
  return url.replace("://", `://git:${credential}@`);
}
