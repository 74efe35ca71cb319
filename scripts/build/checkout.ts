import { resolve } from "pathe";
import { decode } from "../../src/bytes.ts";

export const ROOT = resolve(import.meta.dirname!, "../..");

/** Runs a program in the checkout. Throws what it printed if it fails. */
export async function execute(program: string, args: readonly string[]): Promise<Uint8Array> {
  const command = new Deno.Command(program, { args: [...args], cwd: ROOT, env: { NO_COLOR: "1" } });
  const { success, stdout, stderr } = await command.output();
  if (!success) throw new Error(decode(stderr).trim());
  return stdout;
}

/** Runs the Deno that is running this script. */
export function deno(...args: readonly string[]): Promise<Uint8Array> {
  return execute(Deno.execPath(), args);
}
