import { join } from "pathe";
import { readText, remove, writeAtomically } from "../../files.ts";
import { readCommit } from "../../git/commit.ts";
import { findRepository } from "../../git/discover.ts";
import { git } from "../../git/stock.ts";
import { writeTranscript } from "../../harness/write.ts";
import { openCatalog } from "../../point/catalog.ts";
import { installGitHook } from "../../point/hooks/install.ts";
import { capturePath, NOTHING_SET_UP, writeCaptureConfig } from "../config.ts";
import type { Capture } from "../conversation.ts";
import { listFailures } from "../failures.ts";
import { sessionNamedBy } from "../hooks/named.ts";
import { gitHooks } from "../setup/git_hooks.ts";
import { ENABLE_AGAIN, fail, type Finding, ok } from "./finding.ts";

/** Commits as an agent would in a scratch repository, through this clone's own launcher. */
export function rehearse(capture: Capture): Finding {
  const folder = Deno.makeTempDirSync({ prefix: "waymark-doctor-" });
  try {
    return commitIn(Deno.realPathSync(folder), capture);
  } finally {
    remove(folder);
  }
}

function commitIn(cwd: string, { repo, context }: Capture): Finding {
  const inherited = Object.entries(context.env).filter(([name]) => !/^(GIT_|CODEX_)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_CONFIG_GLOBAL: join(cwd, "none"),
    GIT_CONFIG_NOSYSTEM: "1",
    CLAUDE_CONFIG_DIR: join(cwd, "claude"),
  };
  git({ gitDir: join(cwd, ".git"), workTree: cwd, env }, ["init", "--quiet"]);
  using scratch = findRepository(cwd, env);
  writeCaptureConfig(scratch, NOTHING_SET_UP);
  const launcher = readText(capturePath(repo, "run")) ?? "";
  writeAtomically(capturePath(scratch, "run"), launcher, { mode: 0o700 });
  for (const hook of gitHooks(false)) installGitHook(scratch, hook);

  const { session, path } = writeTranscript("claude", [], { ...context, cwd, env });
  const call = { type: "tool_use", id: "call", name: "Bash", input: { command: "git commit" } };
  const record = { type: "assistant", uuid: "event", message: { content: [call] } };
  Deno.writeTextFileSync(path, `${JSON.stringify(record)}\n`, { append: true });
  const identity = ["-c", "user.name=doctor", "-c", "user.email=doctor@example.com"];
  git(scratch, [...identity, "commit", "--allow-empty", "--message=Test"], {
    env: { CLAUDE_CODE_SESSION_ID: session },
  });

  const commit = scratch.refs.get("HEAD")!;
  using catalog = openCatalog(scratch);
  const hasTrailer = sessionNamedBy(readCommit(scratch.objects, commit).message) !== undefined;
  if (hasTrailer && catalog.by("commit", commit).length > 0) {
    return ok("an agent's commit in a scratch repository got its trailer and its Point");
  }
  const cause = listFailures(scratch)[0]?.message ?? "the hooks did not run";
  return fail(`an agent's commit was not captured: ${cause}`, ENABLE_AGAIN);
}
