import { sha256 } from "@noble/hashes/sha2.js";
import { basename, dirname, join, normalize } from "pathe";
import { encode } from "../../bytes.ts";
import type { Env } from "../../context.ts";
import type { Archive, LiveTranscript } from "../adapter.ts";
import { fieldsOf, stringOf, textOf } from "../fields.ts";
import { headerOf, modifiedAt, newestFirst, transcriptsIn } from "../folders.ts";
import { geminiHome } from "../homes.ts";

/** `tmp/<project>/chats/session-<time>-<start of id>.jsonl`, with sub-agents in a folder there. */
export const geminiArchive: Archive = {
  // The shell is given no session id, so the nearest project's newest conversation stands in.
  running(cwd, env) {
    if (!env.GEMINI_CLI) return undefined;
    for (let folder = cwd;; folder = dirname(folder)) {
      const live = newest([folder], env);
      if (live || folder === dirname(folder)) return live;
    }
  },

  newest,

  children: ({ session, path }) => transcriptsIn(join(dirname(path), session)),

  compose({ session, cwd, time, messages }, env) {
    const timestamp = time.toISOString();
    const header = {
      sessionId: session,
      projectHash: sha256(encode(cwd)).toHex(),
      startTime: timestamp,
      lastUpdated: timestamp,
    };
    const turns = messages.map(({ role, text }) => ({
      id: crypto.randomUUID(),
      timestamp,
      // Resume leaves out a prompt that starts like a command.
      ...role === "user"
        ? { type: "user", content: [{ text: text.replace(/^\s*[/?<]/, "> $&") }] }
        : { type: "gemini", content: text },
    }));
    const started = timestamp.slice(0, 16).replace(":", "-");
    const name = `session-${started}-${session.slice(0, 8)}.jsonl`;
    const chats = chatsOf(cwd, env);
    const records = [header, ...turns];
    if (chats) {
      return { path: join(chats, name), records, command: ["gemini", "--resume", session] };
    }
    // Gemini names a project's folder when it first runs there. Until then it can import a file.
    const path = join(geminiHome(env), "imports", `${basename(cwd)}-${name}`);
    return { path, records, command: ["gemini", "--session-file", path] };
  },
};

function newest(folders: readonly string[], env: Env): LiveTranscript | undefined {
  const chats = folders.flatMap((folder) => chatsOf(folder, env) ?? []);
  const [path] = newestFirst(chats.flatMap(transcriptsIn));
  return path ? { agent: "gemini", session: textOf(headerOf(path).sessionId), path } : undefined;
}

function chatsOf(folder: string, env: Env): string | undefined {
  const registry = join(geminiHome(env), "projects.json");
  if (!modifiedAt(registry)) return undefined;
  const project = Object.entries(fieldsOf(headerOf(registry).projects))
    .find(([path]) => normalize(path) === folder);
  const slug = stringOf(project?.[1]);
  return slug && join(geminiHome(env), "tmp", slug, "chats");
}
