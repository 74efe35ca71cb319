import { finishCommit } from "../../point/handshake.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { describeSaved } from "./words.ts";

export default command({
  details: "A post-commit hook runs this. With nothing prepared, it does nothing.",
  example: "waymark point _post-commit",
  async run({ context, terminal }) {
    for (const saved of await finishCommit(scopeOf(context).repo, context)) {
      terminal.note(`waymark: ${describeSaved(saved)}`);
      terminal.print(saved.point!);
    }
  },
});
