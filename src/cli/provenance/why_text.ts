import { short } from "../../git/hash.ts";
import type { Decision } from "../../hub/kinds/session.ts";
import type { LinkKind } from "../../provenance/links.ts";
import type { PullStory, SessionStory } from "../../provenance/records.ts";
import { nameOf } from "../../provenance/signature.ts";
import type { LinkedPoint, Why } from "../../provenance/why.ts";
import { oneLine } from "../../text.ts";
import { bold, dim, green, red, yellow } from "../style.ts";
import { table } from "../table.ts";

type Row = readonly [label: string, text: string];

const WIDTH = 100;
const QUOTED_LINES = 20;
const QUOTED_LENGTH = 2000;

const LINKS: Record<LinkKind, (commit: string) => string> = {
  commit: () => "recorded with this commit",
  session: () => "named by a signed session that produced this change",
  rewrite: (commit) => `recorded with ${commit}, which this commit seems to rewrite`,
  squash: (commit) => `recorded with ${commit}, which seems to be squashed into this commit`,
  content: () => "recorded apart from this commit, but it wrote the same lines",
};

/** The answer of `why`, for a person. */
export function describeWhy(why: Why): string {
  const { commit, line, prompt, reply } = why;
  const heading = [
    ...line ? [`${bold(`${line.path}:${line.number}`)}  ${oneLine(line.text, WIDTH)}`] : [],
    `${yellow(short(commit.id))} ${oneLine(commit.subject, WIDTH)}`,
    `${commit.author}, ${commit.at?.slice(0, 10) ?? "no date"}, ${describeSignature(commit)}`,
  ];
  const rows = [
    ...why.points.flatMap(pointRows),
    ...why.sessions.flatMap(sessionRows),
    ...why.tasks.map((
      { task, title, outcome },
    ): Row => ["Task", `${task}  ${oneLine(title, WIDTH)} (${outcome ?? "open"})`]),
    ...why.pulls.flatMap(pullRows),
  ];
  const recorded = dim("recorded, not signed");
  return [
    heading.join("\n"),
    prompt
      ? quote("Prompt", prompt.signer ? signedBy(nameOf(prompt.signer)) : recorded, prompt.text)
      : "No prompt is on record here for this commit.\n" +
        dim(
          "If an agent made it elsewhere, try `waymark point fetch` or `waymark hub sync --sessions`.",
        ),
    reply && quote("Reply", recorded, reply.text),
    table(null, rows.map(([label, text]) => [bold(label), text])),
  ].filter(Boolean).join("\n\n");
}

function describeSignature({ signature, signer, member }: Why["commit"]): string {
  if (signer) return member ? signedBy(nameOf(signer)) : `signed by ${nameOf(signer)}, no member`;
  if (signature === "bad") return red("its signature is wrong");
  return signature === "unsigned" ? "not signed" : "signed with a key that Waymark cannot check";
}

function signedBy(name: string): string {
  return green(`signed by ${name}`);
}

/** Every line is indented, so that quoted text cannot pass for a line of the answer. */
function quote(label: string, standing: string, text: string): string {
  const whole = text.trim();
  const lines = whole.slice(0, QUOTED_LENGTH).toWellFormed().split("\n").slice(0, QUOTED_LINES);
  const cut = lines.join("\n").length < whole.length ? [dim("… (--json gives all of it)")] : [];
  return [
    `${bold(label)} (${standing})`,
    ...[...lines, ...cut].map((line) => `  │ ${line}`.trimEnd()),
  ]
    .join("\n");
}

function pointRows({ id, title, agent, commit, link }: LinkedPoint): Row[] {
  return [
    ["Point", `${short(id)}  ${oneLine(title, WIDTH)}${agent ? ` (${agent})` : ""}`],
    ["", dim(LINKS[link](short(commit ?? "")))],
  ];
}

function sessionRows(story: SessionStory): Row[] {
  const { session, signer, agent, produced, redacted } = story;
  if (!story.found) {
    return [["Session", session], ["", dim("only named: no signed record of it counts here")]];
  }
  const claim = {
    commit: "names this commit",
    original: "names the commit that this one was made from",
    none: "does not name this commit",
  }[produced ?? "none"];
  const notes = [
    `${signer ? signedBy(nameOf(signer)) : "its author is contested"}; ${claim}`,
    ...redacted > 0
      ? [`${redacted} of its events ${redacted === 1 ? "was" : "were"} redacted`]
      : [],
  ];
  return [
    ["Session", `${session}  ${oneLine([agent?.kind, agent?.model].join(" "), WIDTH)}`],
    ...notes.map((note): Row => ["", note]),
    ...story.decisions.flatMap(decisionRows),
  ];
}

function decisionRows({ question, answer }: Decision): Row[] {
  const outcome = answer ? `${oneLine(answer.chose, WIDTH)}, ${signedBy(answer.signer)}` : "open";
  return [["Decision", oneLine(question, WIDTH)], ["", outcome]];
}

function pullRows({ pull, title, state, approvals, checks }: PullStory): Row[] {
  return [
    ["Pull request", `${pull}  ${oneLine(title, WIDTH)} (${state})`],
    ...approvals.map((reviewer): Row => ["", green(`approved by ${nameOf(reviewer)}`)]),
    ...checks.map(({ name, status }): Row => ["", `check ${name}: ${status}`]),
  ];
}
