import { Cache } from "../../cache/cache.ts";
import { openRepository } from "../../git/repository.ts";
import { LogReader } from "../reader.ts";
import { foldBatches, type WorkerSweep } from "./sweep.ts";
import { HUB_TABLES } from "./tables.ts";

const port = self as unknown as Worker;

port.onmessage = async ({ data: sweep }: MessageEvent<WorkerSweep>) => {
  try {
    using repo = openRepository(sweep.gitDir, { env: sweep.env });
    using cache = new Cache(repo, HUB_TABLES);
    const reader = new LogReader(repo, cache);
    const trust = await reader.trust();
    if (trust?.head !== sweep.trustHead) return;
    await foldBatches(reader, sweep, trust, (rows) => port.postMessage(rows));
  } finally {
    port.postMessage(null);
  }
};
