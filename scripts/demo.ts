// Saves the example conversation as a Point in a scratch repository, then resumes it.
import { resolve } from "pathe";
import { selfCommand, shellQuote } from "../src/program.ts";

const example = resolve(import.meta.dirname!, "../examples/conversation.jsonl");
const scratch = Deno.makeTempDirSync({ prefix: "waymark-demo-" });

// The scratch repository takes nothing from the user's git settings, or from an agent's shell.
const env = {
  ...Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) =>
      !/^(GIT|CLAUDE|CODEX|GEMINI)_/.test(name)
    ),
  ),
  GIT_CONFIG_GLOBAL: `${scratch}/no-settings`,
  GIT_CONFIG_NOSYSTEM: "1",
};

function run(program: "git" | "waymark", ...args: string[]): void {
  console.log(`\n%c$ ${program} ${args.map(shellQuote).join(" ")}`, "font-weight: bold");
  const [path, ...leading] = program === "git" ? ["git"] : selfCommand({});
  const { success } = new Deno.Command(path, {
    args: [...leading, ...args],
    cwd: scratch,
    env,
    clearEnv: true,
    stdout: "inherit",
    stderr: "inherit",
  }).outputSync();
  if (!success) throw new Error(`${program} failed`);
}

try {
  run("git", "-c", "init.defaultBranch=main", "init", "--quiet");
  Deno.copyFileSync(example, `${scratch}/conversation.jsonl`);
  run("waymark", "point", "save", "--session", "conversation.jsonl", "--title", "Retry uploads");
  run("waymark", "point", "log");
  run("waymark", "point", "resume");
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
