/** Git's smart HTTP protocol. */
import { misuse } from "../../errors.ts";
import { advertiseV0, advertiseV2 } from "../../git/protocol/advertisement.ts";
import type { Visit } from "../visit.ts";
import { gitResponse } from "./streams.ts";
import { asksForV2 } from "./upload_pack.ts";
import { refsForV0, withoutLogs } from "./visible_refs.ts";

export { receivePack } from "./receive_pack.ts";
export { uploadPack } from "./upload_pack.ts";

/** `GET /info/refs?service=…`. */
export function advertise(request: Request, visit: Visit): Response {
  const { repo } = visit;
  const service = new URL(request.url).searchParams.get("service");
  if (service !== "git-upload-pack" && service !== "git-receive-pack") {
    throw misuse("only git's smart HTTP protocol is served", "add ?service=git-upload-pack");
  }
  const body = service === "git-receive-pack"
    ? advertiseV0(repo, service, withoutLogs(visit))
    : asksForV2(request)
    ? advertiseV2(repo)
    : advertiseV0(repo, service, refsForV0(visit));
  return gitResponse(service, "advertisement", body);
}
