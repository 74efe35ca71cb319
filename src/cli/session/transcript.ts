import { readTranscript } from "../../verbs/session/transcript.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { readFlags, workspaceAndId } from "../hub_flags.ts";
import { session } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: { ...readFlags, session, json },
  details:
    "One that is not here is fetched from the hub. With --json, prints only its hash and size.",
  example: "waymark session transcript 0198f2aa > conversation.jsonl",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    const { transcript, bytes } = await readTranscript(workspace, named.id);
    if (flags.json) {
      await bytes.cancel();
      return terminal.json(transcript);
    }
    for await (const chunk of bytes) terminal.write(chunk);
  },
});
