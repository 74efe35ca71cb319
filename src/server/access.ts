import { refusal } from "../errors.ts";
import { Unauthenticated } from "../hub/auth/proof.ts";
import type { Hub } from "../hub/hub.ts";
import type { Caller } from "../policy/caller.ts";
import { type ReadAccess, readAccess } from "../policy/read.ts";
import { demand, demandWriter } from "../policy/rights.ts";
import type { Exchange } from "./exchange.ts";
import type { Access } from "./route.ts";

/** Throws unless the caller has the access that a route asks for. Gives what they may read. */
export async function demandAccess(
  hub: Hub,
  caller: Caller,
  asked: Access,
  { request, trust }: Exchange,
): Promise<ReadAccess> {
  const access = await readAccess(hub, caller);
  const wanted = asked === "service" ? accessForService(request) : asked;
  if (wanted === "anyone") return access;
  if (wanted === "read" && access.repo) return access;
  if (wanted === "read-sessions" && access.sessions) return access;

  if (trust && caller.kind === "anonymous") {
    throw new Unauthenticated(
      "this needs a member's credential",
      "mint one with `waymark credential`, and give it as the password",
    );
  }
  if (!trust && wanted === "admin") {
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
  const service = new URL(request.url).searchParams.get("service");
  return service === "git-receive-pack" ? "write" : "read";
}
