import { basename } from "pathe";
import { failure } from "../../errors.ts";
import { privatePages } from "../../server/private_pages.ts";
import { workspaceOf } from "../../verbs/workspace.ts";
import { command } from "../command.ts";
import { root, workspaceFor } from "../hub_flags.ts";
import { portFlag } from "../serve/port.ts";
import { interruption } from "../serve/signals.ts";

export default command({
  args: "[REPO]",
  flags: { root, port: portFlag("8090") },
  details: "The pages are read-only. Their address holds a secret, which is new each time.",
  example: "waymark web --port 8090",
  async run(call) {
    using opened = workspaceFor(call);
    const { repo, hub } = opened;
    const name = basename(repo.workTree ?? repo.gitDir, ".git");
    const { base, answer } = privatePages(name, workspaceOf(hub));
    const server = listen(call.flags.port, answer);
    call.terminal.print(`http://127.0.0.1:${server.addr.port}${base}/`);
    await interruption();
  },
});

function listen(port: number, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handler);
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    throw failure(`port ${port} is in use`, "choose another with --port, or --port 0 for any");
  }
}
