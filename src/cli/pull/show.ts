import { short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import { isVoid, type Thread } from "../../hub/kinds/pull.ts";
import { oneLine } from "../../text.ts";
import { type PullView, showPull } from "../../verbs/pull/read.ts";
import { json } from "../flags.ts";
import { logCommand, readFlags, showEither } from "../hub_flags.ts";
import { type Words, wordsFor } from "../hub_words.ts";
import { bold, dim, green, red } from "../style.ts";
import { table } from "../table.ts";
import { pr } from "./flags.ts";

export default logCommand("pr", {
  flags: { pr, ...readFlags, json },
  example: "waymark pr show 0194f59d",
  async run({ workspace, id, flags, terminal }) {
    const pull = await showPull(workspace, id);
    const words = await wordsFor(workspace.hub);
    showEither(terminal, flags.json, pull, () => describe(pull, words));
  },
});

function describe(pull: PullView, words: Words): string {
  const { who, when } = words;
  const reviews = pull.reviews.map(({ id, decision, head, author, body, dismissed, stale }) => {
    const standing = dismissed ? "dismissed" : stale && "stale";
    const said = standing ? dim(`${decision} (${standing})`) : decision;
    return [id, said, short(head), who(author), oneLine(body, 200)];
  });
  const checks = pull.headChecks.map((check) => [
    check.name,
    check.status === "success" ? green(check.status) : check.status,
    who(check.author),
    check.url ?? "",
  ]);
  const events = pull.events.map(({ id, commit, at, type, status, signer }) => [
    id ?? short(commit),
    when(at),
    status === "accepted" ? type! : red(`${type ?? "record"} (${status})`),
    who(signer),
  ]);
  return [
    heading(pull, words),
    pull.description && indent(pull.description),
    section("Reviews", table(null, reviews)),
    section("Checks", table(null, checks)),
    section("Threads", pull.threads.map((thread) => describeThread(thread, words)).join("\n")),
    section("Events", table(null, events)),
    verdict(pull, words),
  ].filter(Boolean).join("\n\n");
}

function heading({ id, title, state, head, base, author }: PullView, { who }: Words): string {
  if (isVoid({ base })) return `${id}  ${dim("void")}  by ${who(author)}`;
  const proposal = `${short(head!)} into ${branchName(base)}`;
  return `${bold(oneLine(title))}\n${id}  ${state}  ${proposal}  by ${who(author)}`;
}

function describeThread({ id, path, line, resolved, comments }: Thread, { who }: Words): string {
  const place = [path, line].filter((part) => part !== null).join(":");
  const said = comments.map(({ author, body }) => indent(`${who(author)}:\n${indent(body)}`));
  return [oneLine(`${id} ${resolved ? "resolved" : "open"} ${place}`), ...said].join("\n");
}

function verdict({ id, state, blockers, mergeCommit, mergedBy }: PullView, { who }: Words): string {
  if (state === "merged") return green(`Merged as ${short(mergeCommit!)} by ${who(mergedBy)}`);
  if (blockers.length === 0) return `${green("Ready to merge:")} waymark pr merge ${id}`;
  const lines = blockers.map(({ reason, hint }) => `${oneLine(reason)}\n  ${dim(oneLine(hint))}`);
  return section("Still blocked", lines.join("\n"));
}

function section(title: string, body: string): string {
  return body && `${bold(title)}\n${indent(body)}`;
}

/** What others wrote never starts a line, so it cannot pass for a heading or a verdict. */
function indent(text: string): string {
  return text.trimEnd().replace(/^/gm, "  ");
}
