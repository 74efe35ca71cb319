import { decode } from "../../bytes.ts";
import { short } from "../../git/hash.ts";
import { counted } from "../../text.ts";
import { redact, type RedactReport } from "../../verbs/point/redact.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json, text, toggle } from "../flags.ts";

export default command({
  args: "[POINT]",
  flags: {
    event: text("ID", "Remove this event"),
    text: text("TEXT", "Remove this text wherever it appears; - reads it from stdin"),
    push: toggle("Remove it on the remote too; alone, push the redactions made earlier"),
    remote: text("NAME", "The remote for --push (default: where the code branch is pushed)"),
    json,
  },
  details: "The Points that held it, and all that follow from them, get new ids. Other clones\n" +
    "drop their copies at their next `point fetch` or `point push`.",
  example: "waymark point redact master --text hunter2 --push",
  async run({ args: [name], flags, context, terminal }) {
    const text = flags.text === "-" ? decode(await terminal.input()).trim() : flags.text;
    const report = await redact(scopeOf(context), { ...flags, name, text });
    terminal.note(describe(report).join("\n"));
    if (flags.json) terminal.json(report);
    else if (report.point) terminal.print(report.point);
  },
});

function describe(report: RedactReport): string[] {
  const { point, rewritten, edited, waiting, kept, remote, pushed } = report;
  const places = `${counted(edited, "Point")} and ${counted(waiting, "waiting event")}`;
  const elsewhere = remote
    ? `${remote}'s own storage until it is cleaned up, and other remotes and forks`
    : "every remote that has these Points, until `waymark point redact --push`";
  return [
    ...point ? [`removed from ${places}; rewrote ${counted(rewritten.length, "Point")}`] : [],
    ...remote ? [`rewrote ${counted(pushed.length, "ref")} on ${remote}`] : [],
    "it may remain in:",
    ...kept.map((id) => `  ${short(id)} here, which a tag or branch of yours still leads to`),
    `  ${elsewhere}`,
    "  other clones, until they fetch or push Points",
    "  the agent's own transcript",
    "if it is a credential, revoke it",
  ];
}
