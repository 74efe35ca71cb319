/** What a rule waits for. This is all that the dispatcher knows of it. */
export interface Trigger {
  /** Stays the same while the rule's text does, so that its progress survives a reload. */
  readonly key: string;
  readonly name: string;
  /** A ref, or a prefix that ends in `*`. */
  readonly ref: string;
  /** Event types; none means all. */
  readonly on: readonly string[];
  readonly concurrency: number;
}

/** What a rule starts, with every path resolved. */
export interface Program {
  readonly path: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The whole environment. Each run adds the variables that name its event. */
  readonly env: Readonly<Record<string, string>>;
  readonly timeoutSeconds: number;
}

export interface Rule {
  readonly trigger: Trigger;
  readonly program: Program;
}

/** Something that happened on a log. */
export interface WakeEvent {
  readonly ref: string;
  readonly type: string;
  readonly commit: string;
}

/** The type of the event that stands for a lease running out. No record has it. */
export const LEASE_EXPIRED = "task.expired";

/** Whether the rule's pattern covers this ref. */
export function watches(trigger: Trigger, ref: string): boolean {
  const [prefix, wildcard] = trigger.ref.split("*");
  return wildcard === undefined ? ref === prefix : ref.startsWith(prefix);
}

/** Whether this event sets the rule off. */
export function fires(trigger: Trigger, event: WakeEvent): boolean {
  return watches(trigger, event.ref) &&
    (trigger.on.length === 0 || trigger.on.includes(event.type));
}
