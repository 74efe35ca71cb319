/**
 * SHA-1 collisions can be made. Whichever object came first must stay the one that its id names, and
 * a new pack would hide a loose copy. So, as in git, an object that arrives again is compared.
 */
import { refusal, WaymarkError } from "../../errors.ts";
import { digest, type Oid, SHA256 } from "../hash.ts";
import { encodeHeader } from "../object.ts";
import type { ObjectDatabase } from "../objects/database.ts";
import { hashChunks, LARGE_BLOB } from "../objects/large.ts";
import type { ObjectSource } from "../objects/store.ts";
import { Pace } from "../pace.ts";

/** Throws if the database has other content under one of these ids than `incoming` has. */
export async function checkCollisions(
  database: ObjectDatabase,
  incoming: ObjectSource,
  ids: Iterable<Oid>,
): Promise<void> {
  if (database.hash.name !== "sha1") return;
  const pace = new Pace();
  const isHere = database.lister();
  for (const id of ids) {
    if (pace.isDue()) await pace.rest();
    if (!isHere(id)) continue;
    const ours = await strongIdOf(database, id).catch(ifDamaged);
    if (ours === undefined || ours === await strongIdOf(incoming, id)) continue;
    throw refusal(
      `object ${id} is here already with other content: that is a SHA-1 collision`,
      "rewrite the history without it",
    );
  }
}

async function strongIdOf(source: ObjectSource, id: Oid): Promise<Oid | undefined> {
  const header = source.header(id);
  if (!header) return undefined;
  const chunks = header.size > LARGE_BLOB && source.stream(id);
  if (chunks) return await hashChunks(SHA256, header, chunks);
  const object = source.find(id);
  return object && digest(SHA256, encodeHeader(header), object.bytes).toHex();
}

/** A copy that is damaged is no rival, and the new one mends it. */
function ifDamaged(error: unknown): undefined {
  if (!(error instanceof WaymarkError)) throw error;
}
