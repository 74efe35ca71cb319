/** The rules for Point refs. They are exempt from provenance, so they may hold nothing else. */
import { type Oid, short } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { commitsBetween } from "../../git/walk.ts";
import { listHeads, parsePointRef } from "../../point/refs.ts";
import { can } from "../rights.ts";
import { refuse } from "../verdict.ts";
import type { Change, Rule, RuleList } from "./rule.ts";
import { holdsCommit, isFastForward, roomForName } from "./source.ts";

const nodeNamesItself: Rule<Change> = ({ to, update: { name } }) => {
  const ref = parsePointRef(name);
  if (ref?.kind !== "node" || ref.id === to) return;
  return refuse(
    `a node ref holds the Point that it names, and this one would hold ${short(to)}`,
    "publish Points with `waymark point push`",
  );
};

const onlyForward: Rule<Change> = (change) => {
  if (can(change.rights, "repo.admin") || isFastForward(change)) return;
  return refuse(
    "only an admin may force a Point Branch",
    "`waymark point push` unites the two lineages instead",
  );
};

/** A Point that replaces another makes every clone erase that one, which is as good as a force. */
const onlyPoints: Rule<Change> = async ({ hub, repo, rights, to, update: { from } }) => {
  const { pointFault, readPoint } = await import("../../point/read.ts");
  const known = [...listHeads(repo).map(({ id }) => id), ...from ? [from] : []];
  for (const { id } of commitsBetween(repo, [to], known)) {
    const fault = pointFault(repo, id);
    if (fault) return refuse(fault, "a Point ref holds only Points; push code to another branch");
    if (!can(rights, "repo.admin") && await knowsAny(hub.repo, readPoint(repo, id).replaces)) {
      return refuse(
        `Point ${short(id)} is a redaction, which only an admin may publish`,
        "ask a holder of repo.admin to run `waymark point redact --push`",
      );
    }
  }
};

/** Points that were never published are replaced too, when they follow one that was redacted. */
async function knowsAny(repo: Repository, points: readonly Oid[]): Promise<boolean> {
  if (points.length === 0) return false;
  const { openCatalog } = await import("../../point/catalog.ts");
  using catalog = openCatalog(repo);
  return points.some((id) => catalog.find(id));
}

export const POINT_RULES: RuleList<Change> = {
  roomForName,
  holdsCommit,
  nodeNamesItself,
  onlyPoints,
  onlyForward,
};
