import { hashNamed } from "../../git/hash.ts";
import { createRepository } from "../../verbs/trust/create.ts";
import { command } from "../command.ts";
import { choice, text, withDefault, withLetter } from "../flags.ts";

export default command({
  args: "NAME",
  flags: {
    root: text("DIR", "The folder to make it in (default: this one)"),
    branch: withLetter("b", withDefault(text("NAME", "Its default branch"), "main")),
    objectFormat: withDefault(choice(["sha1", "sha256"], "How objects are named"), "sha1"),
  },
  example: "waymark init project --root repos",
  run({ args: [name], flags: { root, branch, objectFormat }, context, terminal }) {
    const path = createRepository(context, { name, root, branch, hash: hashNamed(objectFormat) });
    terminal.print(`Initialized an empty repository in ${path}`);
  },
});
