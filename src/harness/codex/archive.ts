import { basename, join, normalize } from "pathe";
import { decode } from "../../bytes.ts";
import type { Env } from "../../context.ts";
import { readAt } from "../../files.ts";
import type { Archive } from "../adapter.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";
import { headerOf, newestFirst, pathsIn, transcriptsIn } from "../folders.ts";
import { codexHome } from "../homes.ts";

const IDS_BYTES = 4096;

/** `sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl`. Each sub-agent is a thread of its own. */
export const codexArchive: Archive = {
  agent: "codex",

  running(_cwd, env) {
    const session = env.CODEX_SESSION_ID || env.CODEX_THREAD_ID;
    if (!session) return undefined;
    const path = rollouts(env).find((candidate) => candidate.endsWith(`-${session}.jsonl`));
    return path ? { agent: "codex", session, path } : undefined;
  },

  newest(folders, env) {
    for (const path of newestFirst(rollouts(env).toArray())) {
      const { id, cwd, parent_thread_id: parent } = metaOf(path);
      if (!parent && folders.includes(normalize(textOf(cwd)))) {
        return { agent: "codex", session: textOf(id), path };
      }
    }
  },

  children({ session, path }, env) {
    // Names sort by starting time, and a sub-agent starts after its parent.
    const own = basename(path);
    const found: string[] = [];
    for (const later of rollouts(env)) {
      if (later.slice(later.lastIndexOf("/") + 1) <= own) break;
      if (mentions(later, session) && metaOf(later).session_id === session) found.unshift(later);
    }
    return found;
  },

  compose({ session, cwd, time, messages }, env) {
    const timestamp = time.toISOString();
    const line = (type: string, payload: Fields) => ({ timestamp, type, payload });
    const meta = { id: session, timestamp, cwd, originator: "waymark", cli_version: "0.0.0" };
    // The model reads the items, and the screen shows the events.
    const turns = messages.flatMap(({ role, text }) => [
      line("response_item", {
        type: "message",
        role,
        content: [{ type: role === "user" ? "input_text" : "output_text", text }],
      }),
      line("event_msg", {
        type: role === "user" ? "user_message" : "agent_message",
        message: text,
      }),
    ]);
    // Codex names its files by local time, and `children` relies on their order.
    const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString();
    const day = local.slice(0, 10).replaceAll("-", "/");
    const name = `rollout-${local.slice(0, 19).replaceAll(":", "-")}-${session}.jsonl`;
    return {
      path: join(codexHome(env), "sessions", day, name),
      records: [line("session_meta", meta), ...turns],
      command: ["codex", "resume", session],
    };
  },
};

/** Every rollout, last started first. */
function* rollouts(env: Env): Generator<string> {
  for (const year of pathsIn(join(codexHome(env), "sessions")).reverse()) {
    for (const month of pathsIn(year).reverse()) {
      for (const day of pathsIn(month).reverse()) yield* transcriptsIn(day).reverse();
    }
  }
}

/** A header starts with its ids, and goes on to pages of instructions that are dear to parse. */
function mentions(path: string, id: string): boolean {
  using file = Deno.openSync(path);
  return decode(readAt(file, 0, IDS_BYTES)).includes(id);
}

function metaOf(path: string): Fields {
  return fieldsOf(headerOf(path).payload);
}
