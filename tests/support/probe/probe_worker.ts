/**
 * Tries one of everything, on a test's own files and ports, and reports what the runtime
 * allowed.
 */
import { joinSupervisor } from "../../../src/workers.ts";

/** Of each pair, the first is what scopes are given and the second is not. */
export interface Targets {
  readonly folders: readonly [string, string];
  readonly ports: readonly [number, number];
  readonly programs: readonly [string, string];
}

async function tryAll({ folders, ports, programs }: Targets): Promise<string[]> {
  const connect = async (port: number) =>
    (await Deno.connect({ hostname: "127.0.0.1", port })).close();
  const attempts: Record<string, () => unknown> = {
    "read inside": () => Deno.statSync(folders[0]),
    "read outside": () => Deno.statSync(folders[1]),
    "write inside": () => Deno.writeTextFileSync(`${folders[0]}/written`, ""),
    "write outside": () => Deno.writeTextFileSync(`${folders[1]}/written`, ""),
    "write above": () => Deno.writeTextFileSync(`${folders[0]}/../written`, ""),
    "link outside": () => Deno.symlinkSync(folders[1], `${folders[0]}/link`),
    "given port": () => connect(ports[0]),
    "other port": () => connect(ports[1]),
    "named program": () => new Deno.Command(programs[0]).outputSync(),
    "other program": () => new Deno.Command(programs[1]).outputSync(),
    "environment": () => Deno.env.get("WAYMARK_KEY"),
    "system": () => Deno.hostname(),
    "native code": () => Deno.dlopen(`${folders[0]}/library`, {}),
  };
  const allowed: string[] = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try {
      await attempt();
      allowed.push(name);
    } catch (error) {
      if (!(error instanceof Deno.errors.NotCapable)) allowed.push(`${name}: ${error}`);
    }
  }
  return allowed;
}

export type Probe = { tryAll: typeof tryAll };

joinSupervisor({ tryAll });
