/** What every woken script has: the event that woke it, its own key, and the commands. */
import { flags, run } from "../run.ts";

/** The event's type. It is only a hint: each script reads how things stand now. */
export const event: string = Deno.env.get("CHR33S_GIT_EVENT")!;

/** The id of the task, session or pull request that it happened to. */
export const subject: string = Deno.env.get("CHR33S_GIT_REF")!.split("/").at(-1)!;

/** Runs Waymark in the current folder. A woken script starts in the served repository's. */
export function waymark(words: string, given: Parameters<typeof flags>[0] = {}): Promise<string> {
  return run(["waymark", ...words.split(" "), ...flags(given)]);
}

export async function read<T>(words: string): Promise<T> {
  return JSON.parse(await waymark(words, { json: true }));
}

export function git(...args: string[]): Promise<string> {
  return run(["git", ...args]);
}

/** Does some work in a new clone that reaches the hub only over HTTP, and then throws it away. */
export async function inSandbox(work: () => Promise<void>): Promise<void> {
  const folder = Deno.makeTempDirSync({ dir: Deno.env.get("HOME"), prefix: "sandbox-" });
  try {
    Deno.chdir(folder);
    await git("clone", "--quiet", Deno.env.get("HUB_URL")!, ".");
    await waymark("hub enable", { sessions: true, repoId: Deno.env.get("HUB_ID")! });
    await work();
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
