import { cancelCommit } from "../../point/handshake.ts";
import { counted } from "../../text.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";

export default command({
  example: "git commit || waymark point _cancel-commit",
  run({ context, terminal }) {
    const count = cancelCommit(scopeOf(context).repo);
    terminal.note(count > 0 ? `cancelled ${counted(count, "capture")}` : "nothing was pending");
  },
});
