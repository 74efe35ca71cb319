import { Quarantine } from "../git/objects/quarantine.ts";
import { ingestPack } from "../git/incoming/ingest.ts";
import type { Repository } from "../git/repository.ts";

/** Verifies a fetched pack into a quarantine, or with none given, into the repository. */
export async function receivePack(
  repo: Repository,
  chunks: AsyncIterable<Uint8Array>,
  into: Quarantine | undefined,
): Promise<void> {
  using own = into ? null : new Quarantine(repo);
  await ingestPack(into ?? own!, chunks);
  await own?.settle();
  own?.admit();
}
