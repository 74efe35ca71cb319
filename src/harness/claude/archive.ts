import { basename, join, normalize } from "pathe";
import type { Env } from "../../context.ts";
import type { Archive, LiveTranscript } from "../adapter.ts";
import { stringOf } from "../fields.ts";
import { modifiedAt, newestFirst, pathsIn, transcriptsIn } from "../folders.ts";
import { claudeHome } from "../homes.ts";
import { entriesOf } from "../records.ts";
import { openSource } from "../source.ts";

/** Claude Code cuts a longer folder name here, and adds a hash of its own. */
const SLUG_LENGTH = 200;

/** `projects/<starting folder>/<session>.jsonl`, with sub-agents in a folder beside it. */
export const claudeArchive: Archive = {
  running(cwd, env) {
    const session = env.CLAUDE_CODE_SESSION_ID;
    if (!session) return undefined;
    // The shell may have left the folder that the conversation started in.
    const within = (projects: string[]) =>
      projects.map((project) => join(project, `${session}.jsonl`)).find(modifiedAt);
    return liveAt(within([projectOf(cwd, env)]) ?? within(allProjects(env)));
  },

  newest(folders, env) {
    const projects = folders.flatMap((folder) => {
      const project = projectOf(folder, env);
      if (folder.length <= SLUG_LENGTH) return [project];
      return allProjects(env).filter((candidate) => candidate.startsWith(project));
    });
    const paths = newestFirst(projects.flatMap(transcriptsIn));
    return liveAt(paths.find((path) => !isOfNamesake(path, folders, env)));
  },

  children: ({ path }) => transcriptsIn(join(path.replace(/\.jsonl$/, ""), "subagents")),

  compose({ session, cwd, time, messages }, env) {
    const uuids = messages.map(() => crypto.randomUUID());
    const records = messages.map(({ role, text }, index) => ({
      type: role,
      uuid: uuids[index],
      parentUuid: uuids[index - 1] ?? null,
      sessionId: session,
      timestamp: time.toISOString(),
      cwd,
      message: { role, content: role === "user" ? text : [{ type: "text", text }] },
    }));
    const path = join(projectOf(cwd, env), `${session}.jsonl`);
    return { path, records, command: ["claude", "--resume", session] };
  },
};

function projectOf(folder: string, env: Env): string {
  const slug = folder.replace(/[^a-zA-Z0-9]/g, "-").slice(0, SLUG_LENGTH);
  return join(claudeHome(env), "projects", slug);
}

/** `my-app` and `my_app` share a slug, as do many names in other scripts. The records tell which. */
function isOfNamesake(path: string, folders: readonly string[], env: Env): boolean {
  const cwd = entriesOf(openSource(path), { offset: 0, line: 0 })
    .map(({ record }) => stringOf(record?.cwd)).find(Boolean);
  if (cwd === undefined || folders.includes(normalize(cwd))) return false;
  return folders.some((folder) => projectOf(folder, env) === projectOf(cwd, env));
}

function allProjects(env: Env): string[] {
  return pathsIn(join(claudeHome(env), "projects"));
}

function liveAt(path: string | undefined): LiveTranscript | undefined {
  return path ? { agent: "claude", session: basename(path, ".jsonl"), path } : undefined;
}
