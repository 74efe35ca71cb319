import { CAPABILITIES, holds } from "../hub/capabilities.ts";
import type { Hub } from "../hub/hub.ts";
import { openRevocation, standingOf, type Trust } from "../hub/trust/trust.ts";
import type { Caller } from "./caller.ts";
import { errorOf, type Objection, refuse } from "./verdict.ts";

/** What a caller may do at one moment. */
export interface Rights {
  readonly subject: string | null;
  /** Why the caller may do nothing at all. */
  readonly obstacle: Objection | null;
  /** What the key's grant gives. */
  readonly granted: readonly string[];
  /** As much of that as the caller's credential lists. */
  readonly capabilities: readonly string[];
  readonly expiresAt: string | null;
}

/** With no members there is no admin, so nobody may force or delete what the rules keep. */
const OPEN_CAPABILITIES = CAPABILITIES.filter((name) =>
  /^(source|policy)\.|^repo\.read/.test(name)
);

const ASK_FOR_GRANT = "an operator can admit it with `waymark hub grant`";

/** A caller's rights under a trust log, or in a repository that has none. */
export function rightsOf(trust: Trust | null, caller: Caller, now: Date): Rights {
  if (caller.kind === "replica") return unkeyed(["repo.admin"]);
  if (trust === null) {
    if (caller.kind === "local") return unkeyed(["repo.admin"]);
    if (caller.kind === "anonymous" && caller.open) return unkeyed(OPEN_CAPABILITIES);
    return barred(refuse(
      "this repository has no members, and the server is not open",
      "give it an identity with `waymark hub init`, or serve it with --open",
    ));
  }
  if (caller.kind === "anonymous" || caller.subject === undefined) {
    return barred(refuse(
      "no key or credential was given",
      "mint one with `waymark credential --key FILE`",
    ));
  }

  const { subject } = caller;
  const { member, capabilities: granted, expiresAt } = standingOf(trust, subject, now);
  if (!member) {
    const expiry = openRevocation(trust.members.get(subject)) ? null : expiresAt;
    return { ...barred(whyNoMember(trust, subject)), subject, expiresAt: expiry };
  }
  const scope = caller.kind === "key" ? caller.scope : undefined;
  const capabilities = scope ? intersection(granted, scope) : granted;
  return { subject, obstacle: null, granted, capabilities, expiresAt };
}

/** Whether the rights include or imply a capability. */
export function can({ capabilities }: Rights, capability: string): boolean {
  return holds(capabilities, capability);
}

/** Whether a caller may deliver signed records, which are then judged by their own signers. */
export function canCarry({ capabilities }: Rights): boolean {
  return capabilities.some((name) =>
    /^(source\.push|repo\.admin|policy\.write|member\.|hub\.(?!queue$))/.test(name)
  );
}

/** What stands between a caller and a capability, if anything does. */
export function lacks(rights: Rights, capability: string): Objection | undefined {
  if (rights.obstacle) return rights.obstacle;
  if (can(rights, capability)) return undefined;
  if (holds(rights.granted, capability)) {
    return refuse(
      `${capability} is not among this credential's capabilities`,
      `mint one that lists it: \`waymark credential --capability repo.read,${capability}\``,
    );
  }
  return refuse(
    `${capability} is not granted to this key`,
    `an operator can add it with \`waymark hub grant\``,
  );
}

/** Throws a refusal unless the caller holds the capability now. */
export async function demand(hub: Hub, caller: Caller, capability: string): Promise<void> {
  const objection = lacks(rightsOf(await hub.trust(), caller, hub.context.now()), capability);
  if (objection) throw errorOf(objection);
}

/** Throws a refusal unless there is something that the caller could write. */
export async function demandWriter(hub: Hub, caller: Caller): Promise<void> {
  const rights = rightsOf(await hub.trust(), caller, hub.context.now());
  if (canCarry(rights) || can(rights, "source.delete")) return;
  throw errorOf(lacks(rights, "source.push")!);
}

function unkeyed(capabilities: readonly string[]): Rights {
  return { subject: null, obstacle: null, granted: capabilities, capabilities, expiresAt: null };
}

function barred(obstacle: Objection): Rights {
  return { ...unkeyed([]), obstacle };
}

function whyNoMember(trust: Trust, subject: string): Objection {
  const member = trust.members.get(subject);
  const revocation = openRevocation(member);
  if (revocation) {
    return refuse(`this key is revoked (${revocation.reason})`, `make a new one; ${ASK_FOR_GRANT}`);
  }
  const expiry = member?.grants.at(-1)?.expiresAt;
  if (!expiry) return refuse("this key is not a member of this repository", ASK_FOR_GRANT);
  return refuse(
    `this key's grant expired at ${expiry}`,
    "an operator can renew it with `waymark hub grant`",
  );
}

/** Either side may be the wider, as `repo.admin` and `hub.check:*` imply others. */
function intersection(granted: readonly string[], scope: readonly string[]): string[] {
  return [
    ...new Set([
      ...granted.filter((name) => holds(scope, name)),
      ...scope.filter((name) => holds(granted, name)),
    ]),
  ];
}
