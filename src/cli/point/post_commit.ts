import { finishCommit } from "../../point/handshake.ts";
import { underOwnRules } from "../../verbs/point/own_rules.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { describeSaved } from "./words.ts";

export default command({
  details: "A post-commit hook runs this. With nothing prepared, it does nothing.",
  example: "waymark point _post-commit",
  async run({ context, terminal }) {
    const { repo } = scopeOf(context);
    for (const saved of await finishCommit(repo, context, await underOwnRules(repo, {}))) {
      terminal.note(`waymark: ${describeSaved(saved)}`);
      terminal.print(saved.point!);
    }
  },
});
