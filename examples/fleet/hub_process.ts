import { decode } from "../../src/bytes.ts";

/** A running `waymark serve`. */
export interface HubProcess {
  readonly url: string;
  readonly pid: number;
  signal(signal: Deno.Signal): void;
  /** Ends it, if it is still running, and waits. */
  stop(signal?: Deno.Signal): Promise<void>;
}

/** Starts a server, with its stderr added to the file `log`, and waits for its URL. */
export async function startHub(
  waymark: string,
  args: readonly string[],
  log: string,
): Promise<HubProcess> {
  const options = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(waymark, { args: ["serve", ...args], ...options }).spawn();
  let running = true;
  const ended = Promise.all([
    child.status.then(() => running = false),
    child.stderr.pipeTo(
      new WritableStream({ write: (bytes) => Deno.writeFile(log, bytes, { append: true }) }),
    ),
  ]);
  const signal = (signal: Deno.Signal): void => running ? child.kill(signal) : undefined;

  for await (const line of child.stdout) {
    const stop = async (how: Deno.Signal = "SIGTERM"): Promise<void> => {
      signal(how);
      await ended;
    };
    return { url: decode(line).trim(), pid: child.pid, signal, stop };
  }
  await ended;
  throw new Error(`the server did not start; see ${log}`);
}
