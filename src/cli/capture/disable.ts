import { disable, type Disabled } from "../../capture/disable.ts";
import { findRepository } from "../../git/discover.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";

export default command({
  flags: { json },
  details: "Your own hooks and settings stay, and so do Points and sessions.",
  example: "waymark disable",
  async run({ flags, context, terminal }) {
    using repo = findRepository(context.cwd, context.env);
    terminal.show(await disable(repo, context), flags.json, describe);
  },
});

function describe({ wasEnabled, files, gitHooks, settings }: Disabled): string {
  if (!wasEnabled) return "Capture was not enabled here.";
  return [
    "Capture is disabled. Waymark's part is gone from:",
    ...files.map((path) => `  ${path}`),
    ...gitHooks.map((name) => `  git's ${name} hook`),
    ...settings.map((name) => `  git's ${name}`),
    "Points and sessions stay, and nothing now stops `git push --all` from publishing Points.",
  ].join("\n");
}
