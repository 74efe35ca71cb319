import { short } from "../git/hash.ts";
import { isVoid, type ListedPull } from "../hub/kinds/pull.ts";
import { counted } from "../text.ts";
import { requiresReview, type Rules } from "./document.ts";
import { type Objection, refuse } from "./verdict.ts";

/** What the rules still ask of a pull request, before its base may move to it. */
export function unmetRequirements(pull: ListedPull, rules: Rules): Objection[] {
  if (!requiresReview(rules, pull.base)) return [];
  return [requireApprovals, requireChecks, requireResolvedThreads]
    .flatMap((requirement) => requirement(pull, rules));
}

/** Everything in its log that keeps a pull request from being merged now. */
export function blockersOf(pull: ListedPull, rules: Rules): Objection[] {
  if (pull.state === "merged") return [refuse("it is already merged", "open a new pull request")];
  if (isVoid(pull)) {
    return [refuse("its opening no longer counts", "open a new pull request")];
  }
  if (pull.state === "open") return unmetRequirements(pull, rules);
  return [refuse("it is closed", `reopen it with \`waymark pr reopen --pr ${pull.id}\``)];
}

/** Several objections as one, with the way forward of the first. */
export function together(objections: readonly Objection[]): Objection | undefined {
  if (objections.length === 0) return undefined;
  return refuse(objections.map(({ reason }) => reason).join("; "), objections[0].hint);
}

function requireApprovals({ id, base, head, approvals }: ListedPull, rules: Rules): Objection[] {
  const missing = rules.requiredApprovals - approvals.length;
  if (missing <= 0) return [];
  return [refuse(
    `${base} needs ${counted(missing, "more approval")} of ${short(head ?? "")}`,
    `ask a reviewer to run \`waymark pr review --pr ${id} --decision approve\``,
  )];
}

function requireChecks({ id, base, head, headChecks }: ListedPull, rules: Rules): Objection[] {
  const commit = short(head ?? "");
  return rules.requiredChecks.flatMap((name) => {
    const status = headChecks.find((check) => check.name === name)?.status;
    if (status === "success") return [];
    return refuse(
      `${base} needs the check ${name} to succeed on ${commit}${status ? ` (now: ${status})` : ""}`,
      `a holder of hub.check:${name} reports it with ` +
        `\`waymark pr check --pr ${id} --name ${name} --head ${commit} --status success\``,
    );
  });
}

function requireResolvedThreads({ id, base, threads }: ListedPull, rules: Rules): Objection[] {
  const open = threads.filter(({ resolved }) => !resolved);
  if (!rules.requireResolvedThreads || open.length === 0) return [];
  return [refuse(
    `${base} needs ${counted(open.length, "open thread")} resolved`,
    `run \`waymark pr resolve --pr ${id} --thread ${open[0].id}\``,
  )];
}
