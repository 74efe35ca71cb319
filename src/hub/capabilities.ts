/** Every capability that can be granted, besides `hub.check:<name>`. */
export const CAPABILITIES: readonly string[] = [
  "repo.read",
  "source.push",
  "source.force-push",
  "source.delete",
  "hub.create-pr",
  "hub.comment",
  "hub.review",
  "hub.approve",
  "hub.merge",
  "hub.redact",
  "hub.session",
  "hub.task",
  "member.invite",
  "member.revoke",
  "policy.write",
  "repo.admin",
];

/** Names that git+ grants. They give nothing here, and do not void the grant that holds them. */
export const RETIRED_CAPABILITIES: readonly string[] = ["hub.queue", "social.write"];

const CHECK = "hub.check:";

/** Whether a new grant may name this capability. */
export function isCapability(name: string): boolean {
  return CAPABILITIES.includes(name) || /^hub\.check:\S+$/.test(name);
}

/** Whether these capabilities include or imply the wanted one. */
export function holds(capabilities: readonly string[], wanted: string): boolean {
  return capabilities.includes(wanted) || capabilities.includes("repo.admin") ||
    (wanted.startsWith(CHECK) && capabilities.includes(`${CHECK}*`));
}
