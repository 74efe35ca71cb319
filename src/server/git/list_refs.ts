/** The `ls-refs` command. Waymark's own client can ask for the list only if it has changed. */
import { encode } from "../../bytes.ts";
import { digest, SHA256 } from "../../git/hash.ts";
import { listRefs, prefixesOf } from "../../git/protocol/advertisement.ts";
import { isWaymark, MARK_HEADER } from "../../git/protocol/dialect.ts";
import type { Command } from "../../git/protocol/fetch_request.ts";
import { isRefName } from "../../git/refs/name.ts";
import { stampOfRefs } from "../../git/refs/stamp.ts";
import type { Visit } from "../visit.ts";
import { gitResponse } from "./streams.ts";
import { refsForV2 } from "./visible_refs.ts";
import { expectWants } from "./wants.ts";

/** Each prefix costs a look at its folders, so a mark pays only for a few. */
const MAX_MARKED_PREFIXES = 16;

/** The listing and its mark; or, to a request that has that very mark, the mark alone. */
export async function answerListRefs(
  request: Request,
  visit: Visit,
  command: Command,
): Promise<Response> {
  const { args, capabilities } = command;
  const mark = markOf(visit, command);
  const isKnown = mark !== undefined && mark === request.headers.get(MARK_HEADER);
  const takesRedacted = isWaymark(capabilities);
  const refs = isKnown ? [] : await refsForV2(visit, prefixesOf(args), { takesRedacted });
  expectWants(refs);
  const body = isKnown ? new Uint8Array() : listRefs(visit.repo, args, refs);
  const response = gitResponse("git-upload-pack", "result", body);
  // A symbolic ref can move with no change to its own folder.
  if (mark && !refs.some(({ target }) => target)) response.headers.set(MARK_HEADER, mark);
  return response;
}

/** None for a caller from whom refs are hidden, as it would show when those move. */
function markOf({ repo, access }: Visit, { args, capabilities }: Command): string | undefined {
  const prefixes = prefixesOf(args);
  const isWorthIt = isWaymark(capabilities) && access.sessions && prefixes.length > 0 &&
    prefixes.length <= MAX_MARKED_PREFIXES && prefixes.every((prefix) => isRefName(`${prefix}x`));
  const stamp = isWorthIt ? stampOfRefs(repo.commonDir, prefixes) : null;
  return stamp === null ? undefined : digest(SHA256, encode([stamp, ...args].join("\n"))).toHex();
}
