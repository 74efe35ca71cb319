/** Commands that need much the same code, and get their own copy of it. */
export interface Family {
  /** Those that agents run on every turn. What they all need becomes one file. */
  readonly commands: readonly string[];
  /** Modules that those load on their usual paths. */
  readonly loads?: readonly string[];
  /** Folders whose other commands use this copy too. */
  readonly folders?: readonly string[];
}

const PUBLISHING = ["sync/link.ts", "sync/hub_client.ts", "sync/exchange.ts", "transport/disk.ts"];

/** Commands and folders are given below `src/cli/`, and other modules below `src/`. */
export const FAMILIES: Readonly<Record<string, Family>> = {
  write: {
    commands: ["session/open.ts", "task/claim.ts", "pull/open.ts", "pull/review.ts"],
    loads: PUBLISHING,
    folders: ["session/", "task/", "pull/"],
  },
  read: {
    commands: ["session/show.ts", "task/list.ts", "pull/list.ts"],
    loads: ["sync/upstream.ts"],
  },
  whoami: { commands: ["trust/whoami.ts"] },
  save: { commands: ["point/save.ts"], loads: ["point/save.ts"] },
  resume: { commands: ["point/resume.ts", "point/log.ts"], folders: ["point/"] },
  why: { commands: ["provenance/why.ts"] },
  verify: { commands: ["provenance/verify.ts"] },
  sync: { commands: ["sync/sync.ts"], loads: ["sync/hub_client.ts", "transport/disk.ts"] },
  credential: { commands: ["serve/credential_helper.ts"], loads: ["verbs/serve/credential.ts"] },
  // The MCP SDK uses all of zod, which would otherwise load with every command that shares its copy.
  mcp: { commands: ["provenance/mcp.ts"] },
  hook: {
    commands: ["capture/hook.ts"],
    loads: [
      "capture/hooks/context.ts",
      "capture/hooks/stop.ts",
      "capture/hooks/commit.ts",
      "point/save.ts",
      "capture/signed/context.ts",
      "capture/signed/sessions.ts",
    ],
  },
};
