import type { Env } from "../context.ts";
import type { Agent } from "../harness/adapter.ts";
import { claudeHome, codexHome, geminiHome } from "../harness/homes.ts";

/** The moments in a conversation that capture acts on, whatever each agent calls them. */
export type Moment = "start" | "prompt" | "before-shell" | "after-shell" | "stop" | "end";

/** One of an agent's hook events. `timeout` is in that agent's own unit. */
export interface HookEvent {
  readonly moment: Moment;
  readonly matcher?: string;
  readonly timeout?: number;
}

/** How capture plugs into one agent. File names are from the top of the work tree. */
export interface Wiring {
  readonly title: string;
  /** What a session calls the agent. */
  readonly kind: string;
  readonly events: Readonly<Record<string, HookEvent>>;
  /** When the agent is given its context. */
  readonly briefAt: "start" | "prompt";
  readonly runsGitHooks: boolean;
  readonly instructions: string;
  /** Where hooks go for this clone alone, and where a team would commit them. */
  readonly cloneHooks: string;
  readonly sharedHooks: string;
  /** Whether those two load when the agent is started below the top of the work tree. */
  readonly loadsInSubfolders: boolean;
  readonly mcp: string;
  home(env: Env): string;
  /** The user's own hooks and settings, in `home`. */
  readonly userHooks: string;
  readonly userSettings: string;
  /** What the user must still allow. */
  readonly approval: string;
}

export const WIRING: Readonly<Record<Agent, Wiring>> = {
  claude: {
    title: "Claude Code",
    kind: "claude-code",
    events: {
      SessionStart: { moment: "start" },
      UserPromptSubmit: { moment: "prompt" },
      Stop: { moment: "stop" },
      // With no timeout of its own, this one is cancelled after a second and a half.
      SessionEnd: { moment: "end", timeout: 30 },
    },
    briefAt: "start",
    runsGitHooks: true,
    instructions: "CLAUDE.md",
    cloneHooks: ".claude/settings.local.json",
    sharedHooks: ".claude/settings.json",
    loadsInSubfolders: false,
    mcp: ".mcp.json",
    home: claudeHome,
    userHooks: "settings.json",
    userSettings: "settings.json",
    approval: "trust this folder and the waymark MCP server when it asks",
  },
  codex: {
    title: "Codex",
    kind: "codex",
    events: {
      SessionStart: { moment: "start" },
      UserPromptSubmit: { moment: "prompt" },
      Stop: { moment: "stop" },
      // Three seconds is the most that Codex allows here.
      SessionEnd: { moment: "end", timeout: 3 },
    },
    briefAt: "start",
    runsGitHooks: true,
    instructions: "AGENTS.md",
    cloneHooks: ".codex/hooks.json",
    sharedHooks: ".codex/hooks.json",
    loadsInSubfolders: true,
    mcp: ".codex/config.toml",
    home: codexHome,
    userHooks: "hooks.json",
    userSettings: "config.toml",
    approval: "start `codex` here once, trust the project and approve the hooks; " +
      "until then `codex exec` skips them in silence",
  },
  gemini: {
    title: "Gemini CLI",
    kind: "gemini-cli",
    events: {
      BeforeAgent: { moment: "prompt" },
      BeforeTool: { moment: "before-shell", matcher: "run_shell_command" },
      AfterTool: { moment: "after-shell", matcher: "run_shell_command" },
      AfterAgent: { moment: "stop" },
      SessionEnd: { moment: "end" },
    },
    // Context given at the start is put in front of a headless prompt, and resume drops them both.
    briefAt: "prompt",
    runsGitHooks: false,
    instructions: "GEMINI.md",
    cloneHooks: ".gemini/settings.json",
    sharedHooks: ".gemini/settings.json",
    loadsInSubfolders: false,
    mcp: ".gemini/settings.json",
    home: geminiHome,
    userHooks: "settings.json",
    userSettings: "settings.json",
    approval: "trust this folder when it asks; `--skip-trust` runs without this clone's hooks",
  },
};
