/** Folds many logs at once: in batches, and past a few thousand on the other cores too. */
import type { Env } from "../../context.ts";
import type { Oid } from "../../git/hash.ts";
import { workerUrl } from "../../program.ts";
import type { LogKind } from "../names.ts";
import type { LogReader } from "../reader.ts";
import type { Trust } from "../trust/trust.ts";
import { type Due, foldRow, type Row } from "./rows.ts";

const BATCH = 64;

/** A worker takes about as long to start and warm up as this many logs take to fold. */
const LOGS_A_WORKER = 1500;
const MAX_WORKERS = 3;

/** Logs to fold. Each thread takes the next batch from `taken`, a counter that all share. */
export interface Sweep {
  readonly kind: LogKind;
  readonly due: readonly Due[];
  readonly taken: Int32Array;
}

/** What a worker is sent. It answers with the rows of each batch, and then with null. */
export interface WorkerSweep extends Sweep {
  readonly gitDir: string;
  readonly env: Env;
  readonly trustHead: Oid;
}

/** The rows of all the logs that are due, in their order. */
export async function foldRows(
  reader: LogReader,
  kind: LogKind,
  due: readonly Due[],
  trust: Trust,
): Promise<Row[]> {
  const rows = new Map<string, Row>();
  const keep = (batch: readonly Row[]): void => batch.forEach((row) => rows.set(row.id, row));
  const sweep = { kind, due, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const { gitDir, env } = reader.repo;
  const wanted = Math.min(MAX_WORKERS, Math.floor(due.length / LOGS_A_WORKER));
  const length = wanted && Math.min(wanted, navigator.hardwareConcurrency - 1);
  const job = { ...sweep, gitDir, env, trustHead: trust.head };
  const helpers = Array.from({ length }, () => help(job, keep));
  try {
    await foldBatches(reader, sweep, trust, keep);
    if (rows.size < due.length) await Promise.all(helpers.map(({ ended }) => ended));
  } finally {
    for (const { worker } of helpers) worker.terminate();
  }

  // Whatever stopped a worker is met again here, where it can be reported.
  const dropped = due.filter(({ id }) => !rows.has(id));
  await foldBatches(reader, { kind, due: dropped, taken: new Int32Array(1) }, trust, keep);
  return due.map(({ id }) => rows.get(id)!);
}

/** Takes batches of the sweep until none is left. */
export async function foldBatches(
  reader: LogReader,
  { kind, due, taken }: Sweep,
  trust: Trust,
  keep: (rows: readonly Row[]) => void,
): Promise<void> {
  const isSweep = due.length > BATCH;
  for (let start; (start = Atomics.add(taken, 0, BATCH)) < due.length;) {
    const batch = due.slice(start, start + BATCH);
    keep(await Promise.all(batch.map((log) => foldRow(reader, kind, log, trust, isSweep))));
  }
}

function help(
  job: WorkerSweep,
  keep: (rows: readonly Row[]) => void,
): { worker: Worker; ended: Promise<void> } {
  const worker = new Worker(workerUrl("hub/index/sweep_worker.ts"), { type: "module" });
  const ended = new Promise<void>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Row[] | null>) => data ? keep(data) : resolve();
    worker.onerror = (event) => {
      event.preventDefault();
      resolve();
    };
  });
  worker.postMessage(job);
  return { worker, ended };
}
