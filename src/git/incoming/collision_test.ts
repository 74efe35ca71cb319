import assert from "node:assert/strict";
import { type Made, made, noise, packOf } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { LARGE_BLOB } from "../objects/large.ts";
import { Quarantine } from "../objects/quarantine.ts";
import { initRepository, type Repository } from "../repository.ts";
import { ingestPack } from "./ingest.ts";

async function receive(repo: Repository, object: Made): Promise<void> {
  using quarantine = new Quarantine(repo);
  await ingestPack(quarantine, [packOf(object)]);
  quarantine.keepPacks();
  quarantine.admit();
}

for (const size of [10, LARGE_BLOB + 1]) {
  for (const place of ["loose", "packed"]) {
    Deno.test(`${size} bytes may come again, but not other bytes of the same id (${place})`, async () => {
      using box = new Sandbox();
      using repo = initRepository(box.path("repo"));
      const blob = made("blob", noise(size, 1));
      if (place === "loose") repo.objects.write("blob", blob.bytes);
      else await receive(repo, blob);
      {
        using again = new Quarantine(repo);
        await ingestPack(again, [packOf(blob)]);
      }
      // No two git objects with one id are published, so the stored copy only reads as another.
      const twin = made("blob", noise(size, 2));
      Object.assign(repo.database, { find: () => twin, stream: () => [twin.bytes] });
      await assert.rejects(receive(repo, blob), /SHA-1 collision/);
    });
  }
}

Deno.test("a damaged object is mended by a good copy", async () => {
  using box = new Sandbox();
  using repo = initRepository(box.path("repo"));
  const blob = made("blob", "good");
  const path = repo.database.loose.pathOf(repo.objects.write("blob", blob.bytes));
  Deno.renameSync(repo.database.loose.pathOf(repo.objects.write("blob", noise(4, 1))), path);
  await receive(repo, blob);
  assert.deepEqual([...repo.objects.read(blob.id).bytes], [...blob.bytes]);
});
