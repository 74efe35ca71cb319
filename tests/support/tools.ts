import { resolve } from "pathe";
import { stat } from "../../src/files.ts";
import { findProgram } from "../../src/find_program.ts";

export const ROOT = resolve(import.meta.dirname!, "../..");

/** Where `.ci/run` installs the programs that only tests and benchmarks use. */
const TOOLS = Deno.env.get("WAYMARK_TOOLS") ?? `${Deno.env.get("HOME")}/.cache/waymark-tools`;

function present(path: string): string | undefined {
  return stat(path) && path;
}

/** A program's path, if it is on the PATH. */
export function onPath(name: string): string | undefined {
  return findProgram(name, ROOT, Deno.env.toObject()) ?? present(`/usr/sbin/${name}`);
}

/** A file among the specs' samples and fixtures, which are kept beside the checkout, if at all. */
export function shared(path: string): string | undefined {
  return present(resolve(ROOT, "../shared", path));
}

/** Each is `undefined` where it is not installed, and the tests that need it are then skipped. */
export const tools = {
  /** Git 2.56, for reftable and the newest protocol features. */
  newGit: present(`${TOOLS}/conda/bin/git`),
  gitea: present(`${TOOLS}/conda/bin/gitea`),
  actionlint: present(`${TOOLS}/conda/bin/actionlint`) ?? onPath("actionlint"),
  /** The npm prefix that holds Claude Code, Codex and Gemini CLI at their pinned versions. */
  agents: present(`${TOOLS}/agents/node_modules/.bin`) && `${TOOLS}/agents`,
  /** The folder that holds husky and lefthook. */
  hookManagers: present(`${TOOLS}/hooks/node_modules/.bin`),
  chromium: onPath("chromium") ?? onPath("chromium-browser") ?? onPath("google-chrome"),
  sshd: onPath("sshd"),
};
