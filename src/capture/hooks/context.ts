// What an agent is told when it starts.
import { encode } from "../../bytes.ts";
import { currentBranch } from "../../git/repository.ts";
import { lastWords } from "../../harness/tail.ts";
import { frameAsData } from "../../untrusted.ts";
import { leftOff } from "../../verbs/point/left_off.ts";
import type { Capture, Conversation } from "../conversation.ts";
import { cutTo } from "../cut.ts";
import { MAX_CONTEXT_BYTES } from "../limits.ts";
import type { HubContext } from "../signed/context.ts";

/** How the room is shared: rights and instructions; answers and memory; the branch's last work. */
const OWN_BYTES = 2_500;
const MEMORY_BYTES = 3_000;
const WORK_BYTES = 3_300;

/**
 * The agent's rights and the answers to its questions, then what others wrote, framed as data. A
 * conversation that is not new already knows where its work left off.
 */
export async function startContext(
  capture: Capture,
  conversation: Conversation,
  source: string | undefined,
): Promise<string[]> {
  const { repo, config } = capture;
  const isNew = source
    ? source === "startup" || source === "clear"
    : lastWords(conversation, "reply") === undefined;
  const branch = isNew ? currentBranch(repo) : null;
  const inPoints = branch && leftOff(repo, branch, WORK_BYTES);
  const hub: Partial<HubContext> = config.key === null
    ? {}
    : await (await import("../signed/context.ts")).hubContext(capture, inPoints ? null : branch);

  const own = cutTo([hub.rights, hub.instructions].filter(Boolean).join("\n\n"), OWN_BYTES);
  const known = cutTo([hub.answers, hub.memory].filter(Boolean).join("\n\n"), MEMORY_BYTES);
  const work = inPoints ?? hub.session;
  const data = [known, work && `# Where the branch ${branch} left off\n\n${work}`];
  const room = MAX_CONTEXT_BYTES - encode(own).length;
  return [own, framed(data.filter(Boolean).join("\n\n"), room)].filter(Boolean);
}

/** Framing escapes some characters, so the size is only known afterwards. */
function framed(text: string, bytes: number): string {
  for (let room = bytes; text !== "";) {
    const frame = frameAsData("repository", cutTo(text, room));
    const over = encode(frame).length - bytes;
    if (over <= 0) return frame;
    room = Math.min(room, encode(text).length) - over;
  }
  return "";
}
