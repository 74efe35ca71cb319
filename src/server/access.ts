import { refusal } from "../errors.ts";
import { Unauthenticated } from "../hub/auth/proof.ts";
import type { Hub } from "../hub/hub.ts";
import type { Caller } from "../policy/caller.ts";
import { type ReadAccess, readAccess } from "../policy/read.ts";
import { demand, demandWriter } from "../policy/rights.ts";
import type { Access } from "./route.ts";

interface Asker {
  readonly hub: Hub;
  readonly caller: Caller;
  /** The repository has a genesis. */
  readonly hasMembers: boolean;
}

/** Throws unless the caller has the access that a route asks for. Gives what they may read. */
export async function demandAccess(
  { hub, caller, hasMembers }: Asker,
  asked: Access,
  request: Request,
): Promise<ReadAccess> {
  const access = await readAccess(hub, caller);
  const wanted = asked === "service" ? accessForService(request) : asked;
  if (wanted === "anyone") return access;
  if (wanted === "read" && access.repo) return access;
  if (wanted === "read-sessions" && access.sessions) return access;

  if (hasMembers && caller.kind === "anonymous") {
    throw new Unauthenticated(
      "this needs a member's credential",
      "mint one with `waymark credential`, and give it as the password",
    );
  }
  if (!hasMembers && wanted === "admin") {
    throw refusal(
      "this needs repo.admin, and the repository has no members",
      "run `waymark hub init` on the server",
    );
  }
  if (wanted === "write") await demandWriter(hub, caller);
  else await demand(hub, caller, wanted === "admin" ? "repo.admin" : "repo.read");
  return access;
}

function accessForService(request: Request): Access {
  const services = new URL(request.url).searchParams.getAll("service");
  return services[0] === "git-receive-pack" ? "write" : "read";
}
