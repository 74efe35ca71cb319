import { relative, resolve } from "pathe";
import * as z from "zod/mini";
import { readBytes, writeAtomically } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { type Agent, AGENTS } from "../harness/adapter.ts";
import { formatJson, parseJson } from "../json.ts";

type Clone = Pick<Repository, "commonDir">;

const configSchema = z.object({
  version: z.literal(1),
  /** The agents that `--agent` named. With none named, any agent is captured. */
  only: z.array(z.enum(AGENTS)),
  cloneOnly: z.boolean(),
  /** The path of the key that signs sessions. */
  key: z.nullable(z.string()),
  /** Where sessions are written, if not in this clone. */
  hub: z.nullable(z.object({ root: z.string(), repo: z.string() })),
  /** The remote that `enable` turned hub sync on for. */
  synced: z.nullable(z.string()),
  /** The agents' settings files that hold our hooks or our MCP server. */
  files: z.array(z.object({
    agent: z.enum(AGENTS),
    holds: z.enum(["hooks", "mcp"]),
    /** `team`: a tracked file that already had our part, and is never written. */
    scope: z.enum(["clone", "shared", "team", "user"]),
    path: z.string(),
    /** Whether the file is the user's, and so stays even when nothing else is in it. */
    existed: z.boolean(),
  })),
  /** The git settings that `enable` changed: what it wrote, and what was there. */
  git: z.record(z.string(), z.object({ ours: z.array(z.string()), before: z.array(z.string()) })),
});

/** What `enable` set up in a clone, which is also what `disable` takes out. */
export type CaptureConfig = z.infer<typeof configSchema>;

/** One settings file of one agent. */
export type WiredFile = CaptureConfig["files"][number];

/** What the first `enable` starts from. */
export const NOTHING_SET_UP: CaptureConfig = {
  version: 1,
  only: [],
  cloneOnly: false,
  key: null,
  hub: null,
  synced: null,
  files: [],
  git: {},
};

/** A path in the folder of capture's own files, which all worktrees share. */
export function capturePath({ commonDir }: Clone, name: string): string {
  return `${commonDir}/waymark/capture/${name}`;
}

/** The clone's set-up, or `undefined` if capture is not enabled. */
export function readCaptureConfig(repo: Clone): CaptureConfig | undefined {
  const path = capturePath(repo, "config.json");
  const bytes = readBytes(path);
  if (!bytes) return undefined;
  const config = parseJson(configSchema, bytes, path, "delete it, and run `waymark enable`");
  const files = config.files.map((file) => ({ ...file, path: resolve(repo.commonDir, file.path) }));
  return { ...config, files };
}

/** Paths in the clone are stored as relative, so that a moved or copied clone means its own files. */
export function writeCaptureConfig(repo: Clone, config: CaptureConfig): void {
  const files = config.files.map((file) =>
    file.scope === "user" ? file : { ...file, path: relative(repo.commonDir, file.path) }
  );
  writeAtomically(capturePath(repo, "config.json"), formatJson({ ...config, files }));
}

/** Whether this clone captures the agent. */
export function captures({ only }: CaptureConfig, agent: Agent): boolean {
  return only.length === 0 || only.includes(agent);
}
