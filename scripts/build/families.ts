/**
 * What agents run on every turn, in families that need much the same code. A family's first members
 * are commands; the rest are modules that those load on their usual paths.
 */
export const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  write: [
    "src/cli/session/open.ts",
    "src/cli/task/claim.ts",
    "src/cli/pull/open.ts",
    "src/cli/pull/review.ts",
  ],
  read: ["src/cli/session/show.ts", "src/cli/task/list.ts"],
  whoami: ["src/cli/trust/whoami.ts"],
  save: ["src/cli/point/save.ts"],
  resume: ["src/cli/point/resume.ts", "src/cli/point/log.ts"],
  why: ["src/cli/provenance/why.ts", "src/cli/provenance/verify.ts"],
  sync: ["src/cli/sync/sync.ts"],
  credential: ["src/cli/serve/credential_helper.ts", "src/verbs/serve/credential.ts"],
  hook: [
    "src/cli/capture/hook.ts",
    "src/capture/hooks/context.ts",
    "src/capture/signed/context.ts",
    "src/capture/hooks/stop.ts",
    "src/capture/hooks/commit.ts",
    "src/capture/signed/sessions.ts",
  ],
};
