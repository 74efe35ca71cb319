/** Git's smart HTTP protocol. */
import * as z from "zod/mini";
import { misuse } from "../../errors.ts";
import { advertiseV0, advertiseV2, type Service } from "../../git/protocol/advertisement.ts";
import type { Repository } from "../../git/repository.ts";
import type { Route } from "../route.ts";
import type { Visit } from "../visit.ts";
import { mayPushThin } from "./arrival.ts";
import { receivePack } from "./receive_pack.ts";
import { gitResponse } from "./streams.ts";
import { asksForV2, uploadPack } from "./upload_pack.ts";
import { refsForV0, withoutLogs } from "./visible_refs.ts";

export const GIT_ROUTES: readonly Route[] = [
  {
    name: "advertise",
    method: "GET",
    path: "/info/refs",
    access: "service",
    summary: "Git's smart HTTP: the refs or capabilities of a service",
    errors: "text",
    query: z.object({ service: z.enum(["git-upload-pack", "git-receive-pack"]) }),
    answer: "application/x-git-upload-pack-advertisement",
    handle: advertise,
  },
  { name: "uploadPack", ...posted("git-upload-pack", "fetch"), access: "read", handle: uploadPack },
  {
    name: "receivePack",
    ...posted("git-receive-pack", "push"),
    access: "write",
    handle: receivePack,
  },
];

function posted(service: Service, purpose: string): Omit<Route, "name" | "access" | "handle"> {
  return {
    method: "POST",
    path: `/${service}`,
    summary: `Git's smart HTTP: ${purpose}`,
    errors: "text",
    body: `application/x-${service}-request`,
    answer: `application/x-${service}-result`,
  };
}

/** The listing for pushers that each repository is about to make. */
const upcoming = new WeakMap<Repository, Promise<Uint8Array>>();

/** `GET /info/refs?service=…`. */
async function advertise(request: Request, visit: Visit): Promise<Response> {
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
