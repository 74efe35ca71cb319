import type { Context } from "../context.ts";
import type { Oid } from "../git/hash.ts";
import { userIdentity } from "../git/identity.ts";
import type { Repository } from "../git/repository.ts";
import { emptyLink } from "./chain.ts";
import { type Manifest, timestampOf } from "./manifest.ts";
import type { Point } from "./read.ts";
import { titleOf } from "./title.ts";
import { NO_TRAILERS } from "./trailers.ts";
import { writePoint } from "./write.ts";

/** Writes a `merge` Point, which unites directions of context and says nothing of its own. */
export function writeMerge(
  repo: Repository,
  context: Context,
  { title, parents, git }: { title: string; parents: readonly Oid[]; git: Manifest["git"] },
): Point {
  const now = context.now();
  const manifest: Manifest = {
    version: 2,
    kind: "merge",
    title: titleOf(title).title,
    created_at: timestampOf(now),
    parents: [...parents],
    source: { agent: "waymark", session: null },
    git,
  };
  const draft = { manifest, session: emptyLink(repo).session, ...NO_TRAILERS };
  return writePoint(repo, draft, userIdentity(repo, now));
}
