import { readTranscript } from "../../verbs/session/transcript.ts";
import { json } from "../flags.ts";
import { logCommand, readFlags } from "../hub_flags.ts";
import { session } from "./flags.ts";

export default logCommand("session", {
  flags: { ...readFlags, session, json },
  details:
    "One that is not here is fetched from the hub. With --json, prints only its hash and size.",
  example: "waymark session transcript 0198f2aa > conversation.jsonl",
  async run({ workspace, id, flags, terminal }) {
    const { transcript, bytes } = await readTranscript(workspace, id);
    if (flags.json) {
      await bytes.cancel();
      return terminal.json(transcript);
    }
    for await (const chunk of bytes) terminal.write(chunk);
  },
});
