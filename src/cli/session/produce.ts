import { produceSession } from "../../verbs/session/write.ts";
import { json, list, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { eventFlags, reportFlags } from "./flags.ts";

export default logCommand("session", {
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
  async run({ workspace, id, flags, terminal }) {
    const written = await produceSession(workspace, id, {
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
