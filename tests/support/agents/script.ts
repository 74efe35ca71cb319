/** A tool call, as any of the three model APIs would carry it. */
export interface Call {
  readonly name: string;
  readonly namespace?: string;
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
  /** Shell commands, one a reply. `{{PATTERN}}` stands for its first match in the request. */
  readonly commands: readonly string[];
  /** A call to make before any other: a sub-agent, say, which then runs the commands. */
  readonly first?: Call;
}

export const FINAL_REPLY = "The job is finished.";

/** What every reply reports, so that counting one twice shows. */
export const TOKENS = { fresh: 100, cached: 40, output: 20 };

/** Chooses the next reply, given how this client calls its shell. */
export type Model = (shellCall: ((command: string) => Call) | undefined) => Step;

/** Gives the model for each request. Between them, they play the script once. */
export function scripted({ commands, first }: Script): (request: string) => Promise<Model> {
  const waiting = [...commands];
  const finished = Promise.withResolvers<void>();
  const delegates = first !== undefined;
  return async (request) => {
    // Codex's parent goes on beside its sub-agent, and would end the run before it.
    if (delegates && request.includes('\\"task_name\\":\\"/root/')) await finished.promise;
    const filled = (command: string): string =>
      command.replace(/\{\{(.+)\}\}/, (_, pattern) => new RegExp(pattern).exec(request)?.[0] ?? "");
    return (shellCall) => {
      // Requests for titles and summaries offer no shell.
      if (!shellCall) return { text: "An aside." };
      const call = first ?? waiting.splice(0, 1).map(filled).map(shellCall)[0];
      first = undefined;
      if (call) return { text: "Running the next step.", call };
      finished.resolve();
      return { text: FINAL_REPLY };
    };
  };
}
