/** A tool call, as any of the three model APIs would carry it. */
export interface Call {
  readonly name: string;
  readonly args?: Record<string, unknown>;
  /** In place of `args`, for Codex's tool that takes JavaScript. */
  readonly source?: string;
}

export interface Step {
  readonly text: string;
  readonly call?: Call;
}

/** What the scripted model does in one turn. */
export interface Script {
  /** Shell commands, one a model reply, followed by a final reply. */
  readonly commands: readonly string[];
  /** A call to make before any other: a sub-agent, say, which then runs the commands. */
  readonly first?: Call;
}

export const FINAL_REPLY = "The job is finished.";

/** What every reply reports, so that counting one twice shows. */
export const TOKENS = { fresh: 100, cached: 40, output: 20 };

/** Chooses the next reply, given how this client calls its shell. */
export type Model = (shellCall: ((command: string) => Call) | undefined) => Step;

/** A model that plays the script once, whoever is asking. */
export function scripted({ commands, first }: Script): Model {
  const waiting = [...commands];
  return (shellCall) => {
    // Requests for titles and summaries offer no shell.
    if (!shellCall) return { text: "An aside." };
    const call = first ?? waiting.splice(0, 1).map(shellCall)[0];
    first = undefined;
    return call ? { text: "Running the next step.", call } : { text: FINAL_REPLY };
  };
}
