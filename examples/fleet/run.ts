/** Running `waymark` and `git`, as the fleet's scripts do. */

/** Waymark's exit code for a refusal, such as a claim that was lost. */
const REFUSED = 3;

export interface Where {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
}

/** A command that did not succeed. */
export class Failed extends Error {
  constructor(argv: readonly string[], readonly code: number, stderr: string) {
    super(`${argv.join(" ")} exited with ${code}\n${stderr}`);
  }
}

/** Runs a command, and gives what it printed. */
export async function run(argv: readonly string[], where: Where = {}): Promise<string> {
  const [program, ...args] = argv;
  const { code, stdout, stderr } = await new Deno.Command(program, { args, ...where }).output();
  const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
  if (code !== 0) throw new Failed(argv, code, text(stderr));
  return text(stdout);
}

/** Whether a command succeeded, rather than being refused. Any other failure is thrown. */
export async function allowed(command: Promise<unknown>): Promise<boolean> {
  try {
    await command;
    return true;
  } catch (error) {
    if (error instanceof Failed && error.code === REFUSED) return false;
    throw error;
  }
}

/** Flags from an object: `{ inputTokens: 5, noPush: true }` is `--input-tokens 5 --no-push`. */
export function flags(values: Readonly<Record<string, string | number | true>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    ...value === true ? [] : [`${value}`],
  ]);
}
