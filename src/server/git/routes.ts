/** Git's smart HTTP protocol. */
import { misuse } from "../../errors.ts";
import { advertiseV0, advertiseV2 } from "../../git/protocol/advertisement.ts";
import type { Repository } from "../../git/repository.ts";
import type { Visit } from "../visit.ts";
import { mayPushThin } from "./arrival.ts";
import { gitResponse } from "./streams.ts";
import { asksForV2 } from "./upload_pack.ts";
import { refsForV0, withoutLogs } from "./visible_refs.ts";

export { receivePack } from "./receive_pack.ts";
export { uploadPack } from "./upload_pack.ts";

/** The listing for pushers that each repository is about to make. */
const upcoming = new WeakMap<Repository, Promise<Uint8Array>>();

/** `GET /info/refs?service=…`. */
export async function advertise(request: Request, visit: Visit): Promise<Response> {
  const { repo } = visit;
  const service = new URL(request.url).searchParams.get("service");
  if (service === "git-receive-pack") {
    const body = mayPushThin(visit)
      ? await advertiseToPushers(repo)
      : advertiseV0(repo, service, withoutLogs(visit), ["no-thin"]);
    return gitResponse(service, "advertisement", body);
  }
  if (service !== "git-upload-pack") {
    throw misuse("only git's smart HTTP protocol is served", "add ?service=git-upload-pack");
  }
  const body = asksForV2(request)
    ? advertiseV2(repo)
    : advertiseV0(repo, service, refsForV0(visit));
  return gitResponse(service, "advertisement", body);
}

/** Pushers who ask together share one listing. It is made after all have asked, so is never stale. */
function advertiseToPushers(repo: Repository): Promise<Uint8Array> {
  return upcoming.getOrInsertComputed(repo, async () => {
    await new Promise((resolve) => setImmediate(resolve));
    upcoming.delete(repo);
    return advertiseV0(repo, "git-receive-pack", withoutLogs({ repo }));
  });
}
