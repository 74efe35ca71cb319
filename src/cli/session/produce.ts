import { produceSession } from "../../verbs/session/write.ts";
import { command } from "../command.ts";
import { json, list, text } from "../flags.ts";
import { textOrInput, workspaceAndId } from "../hub_flags.ts";
import { eventFlags, reportFlags } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: {
    ...eventFlags,
    commit: list(text("REV", "A commit that the session made, or a range as A..B")),
    ref: list(text("REF", "A branch that it worked on")),
    pull: list(text("ID", "A pull request that came of it")),
    note: text("TEXT", "Something learned, as `kind: text`, for the memory"),
    ...reportFlags,
    json,
  },
  details: "Prints the commit of the record. In another key's session, resumes it first.",
  example: "waymark session produce 0198f2aa --commit main..HEAD --ref HEAD",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    const written = await produceSession(workspace, named.id, {
      ...flags,
      commits: flags.commit,
      refs: flags.ref,
      pulls: flags.pull,
      points: flags.point,
      note: await textOrInput(flags.note, terminal),
    });
    terminal.show(written, flags.json, ({ commit }) => commit);
  },
});
