import type { Oid } from "../git/hash.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { readTree } from "../git/tree.ts";
import { commitsBetween } from "../git/walk.ts";
import { parseLogRef } from "../hub/names.ts";
import type { Link } from "./link.ts";
import { Stranded } from "./report.ts";

/** Why an update can never reach the remote, if so: stock git takes no commit that lacks a blob. */
export function strandingOf(link: Link, { name, from, to }: RefUpdate): Stranded | undefined {
  if (link.isHub || to === null || parseLogRef(name) === null) return undefined;
  if (!lacksPayload(link.replica.repo, to, from)) return undefined;
  return new Stranded(
    `${name} has a record that was redacted before ${link.name} had it, which git cannot carry`,
    "the log is safe here, and a hub can take it; " +
      `to give up what ${link.name} lacks of it, redactions too, run \`git update-ref -d ${name}\``,
  );
}

function lacksPayload(repo: Repository, tip: Oid, known: Oid | null): boolean {
  return commitsBetween(repo, [tip], known ? [known] : []).some(({ tree }) =>
    readTree(repo.objects, tree).some(({ id }) => !repo.objects.has(id))
  );
}
