import { equal } from "node:assert/strict";
import { parseSettings } from "../../../src/capture/setup/json_settings.ts";
import { type Moment, WIRING } from "../../../src/capture/wiring.ts";
import { readText } from "../../../src/files.ts";
import type { Agent } from "../../../src/harness/adapter.ts";
import { fieldsOf, listOf, textOf } from "../../../src/harness/fields.ts";
import { ARCHIVES } from "../../../src/harness/live.ts";
import type { Ran, Sandbox } from "../sandbox.ts";
import { opening, turn } from "../transcripts.ts";

/** What each agent's shell has in its environment. */
const SHELL_ENV: Readonly<Record<Agent, (session: string) => Record<string, string>>> = {
  claude: (session) => ({ CLAUDE_CODE_SESSION_ID: session }),
  codex: (session) => ({ CODEX_SESSION_ID: session }),
  gemini: () => ({
    GEMINI_CLI: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: "core.hooksPath",
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: "credential.helper",
    GIT_CONFIG_VALUE_1: "",
  }),
};

/** Does what an agent's program does around a turn, for tests that must steer each step. */
export class StandIn {
  readonly session = crypto.randomUUID();
  readonly path: string;
  readonly env: Record<string, string>;
  /** Everything that hooks have printed for the agent. */
  heard = "";
  #turns = 0;

  /** `settings` is the clone whose hooks are run, if not `cwd`. */
  constructor(
    readonly box: Sandbox,
    readonly agent: Agent,
    readonly cwd: string,
    readonly settings: string = cwd,
  ) {
    const conversation = {
      session: this.session,
      cwd: box.path(cwd),
      time: new Date(),
      messages: [],
    };
    this.path = ARCHIVES[agent].compose(conversation, box.env).path;
    this.env = SHELL_ENV[agent](this.session);
    box.write(this.path, opening(agent, this.session, box.path(cwd)));
  }

  /** Runs the hooks that the agent's settings give for a moment, and gives what they print. */
  async hook(moment: Moment, fields: object = {}): Promise<string> {
    const { events, cloneHooks } = WIRING[this.agent];
    const event = Object.keys(events).find((name) => events[name].moment === moment) ?? "";
    const path = this.box.path(this.settings, cloneHooks);
    const groups = listOf(fieldsOf(parseSettings(readText(path) ?? "", path).hooks)[event]);
    const common = { hook_event_name: event, session_id: this.session, transcript_path: this.path };
    const input = JSON.stringify({ ...common, ...fields });
    let printed = "";
    for (const { command } of groups.flatMap((group) => listOf(group.hooks))) {
      const ran = await this.box.run(["sh", "-c", textOf(command)], { cwd: this.cwd, input });
      equal(ran.code, 0, ran.stderr);
      printed += ran.stdout;
    }
    this.heard += printed;
    return printed;
  }

  /** One turn with one shell call. `meanwhile` runs while that call is open. */
  async turn(prompt: string, command: string, meanwhile?: () => unknown): Promise<Ran> {
    const n = ++this.#turns;
    const lines = turn(this.agent, n, { prompt, command }, this.session).split(/(?<=\n)/);
    const result = lines.findIndex((line) => line.includes(`"Output ${n}"`));
    const tool_input = { command };

    await this.hook("prompt", { prompt, turn_id: `${n}` });
    this.append(lines.slice(0, result).join(""));
    await this.hook("before-shell", { tool_input });
    await meanwhile?.();
    const ran = await this.box.run(["sh", "-c", command], { cwd: this.cwd, env: this.env });
    await this.hook("after-shell", {
      tool_input,
      tool_response: { llmContent: ran.stdout + ran.stderr },
    });
    this.append(lines.slice(result).join(""));
    await this.hook("stop", { turn_id: `${n}` });
    return ran;
  }

  /** The context that the agent is given when it starts. */
  async start(): Promise<string> {
    const printed = await this.hook(WIRING[this.agent].briefAt, { source: "startup" });
    return printed && JSON.parse(printed).hookSpecificOutput.additionalContext;
  }

  append(lines: string): void {
    Deno.writeTextFileSync(this.path, lines, { append: true });
  }
}
