import { resolve } from "pathe";
import { notFound } from "../../errors.ts";
import { stat } from "../../files.ts";
import { OUTCOMES } from "../../hub/kinds/task.ts";
import { closeSession } from "../../verbs/session/write.ts";
import { choice, json, text, withDefault } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { eventFlags, reportFlags } from "./flags.ts";

export default logCommand("session", {
  flags: {
    ...eventFlags,
    summary: text("TEXT", "What was done and learned; - reads it from stdin"),
    outcome: withDefault(choice(OUTCOMES, "How it ended"), "completed"),
    transcript: text("FILE", "Keep this file beside the repository, masked; - is stdin"),
    ...reportFlags,
    json,
  },
  details: "A transcript is not a git object: the session names it by hash, and it travels only\n" +
    "on request. A closed session can go on later.",
  example: 'waymark session close 0198f2aa --summary "Added retries" --transcript talk.jsonl',
  async run({ workspace, id, flags: { transcript, ...flags }, context, terminal }) {
    const summary = await textOrInput(flags.summary, terminal);
    const options = { ...flags, summary, points: flags.point };
    if (transcript === undefined) {
      const closed = await closeSession(workspace, id, options);
      return terminal.show({ ...closed, transcript: null, masked: 0 }, flags.json, ({ id }) => id);
    }

    const { closeWithTranscript } = await import("../../verbs/session/transcript.ts");
    const chunks = transcript === "-"
      ? Deno.stdin.readable
      : open(resolve(context.cwd, transcript));
    const closed = await closeWithTranscript(workspace, id, chunks, options);
    if (closed.masked > 0) terminal.note(`masked ${closed.masked} secret(s) in the transcript`);
    terminal.show(closed, flags.json, ({ id }) => id);
  },
});

function open(path: string): ReadableStream<Uint8Array> {
  if (stat(path)?.isDirectory === false) return Deno.openSync(path).readable;
  throw notFound(`there is no file ${path}`, "give the path of the transcript");
}
