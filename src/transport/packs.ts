import type { Quarantine } from "../git/objects/quarantine.ts";
import type { Repository } from "../git/repository.ts";

/** Verifies a fetched pack into a quarantine, or with none given, into the repository. */
export async function receivePack(
  repo: Repository,
  chunks: AsyncIterable<Uint8Array>,
  into: Quarantine | undefined,
): Promise<void> {
  const [{ ingestPack }, { Quarantine }] = await Promise.all([
    import("../git/pack/ingest.ts"),
    import("../git/objects/quarantine.ts"),
  ]);
  using own = into ? null : new Quarantine(repo);
  await ingestPack(into ?? own!, chunks);
  own?.admit();
}
