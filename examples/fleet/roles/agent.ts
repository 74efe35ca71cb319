/** A coding agent, with a script where the model would be. Woken by free tasks and by answers. */
import type { Session } from "../../../src/hub/kinds/session.ts";
import type { Task } from "../../../src/hub/kinds/task.ts";
import { allowed } from "../run.ts";
import { askingFor, conversation, lessonOf, NEEDS_DECISION, solution } from "../work.ts";
import { event, git, inSandbox, read, subject, waymark } from "./role.ts";

const [name] = Deno.args;

/** Short while it works, so that its death soon frees the task. Long while it waits for others. */
const WORKING = "15s";
const WAITING = "1h";

const hold = (task: string, ttl: string): Promise<boolean> =>
  allowed(waymark(`task claim ${task}`, { ttl }));

if (event === "decision.resolved") await goOn(await read<Session>(`session show ${subject}`));
else await take(await read<Task>(`task show ${subject}`));

async function take(task: Task): Promise<void> {
  if (!task.available || task.parent === null) return;
  await inSandbox(async () => {
    if (!await hold(task.task, WORKING)) return;
    const about = { agent: name, model: "scripted", task: task.task, prompt: task.description };
    const session = await waymark("session open", { ...about, noPush: true });
    if (!task.description.includes(NEEDS_DECISION)) return await deliver(task, session);

    await waymark(`session ask ${session}`, { ...askingFor(task), noPush: true });
    await waymark("hub sync");
    await hold(task.task, WAITING);
  });
}

async function goOn({ session, agent, task, decisions, closed }: Session): Promise<void> {
  const answer = decisions.at(-1)?.answer;
  if (agent?.kind !== name || closed || !answer?.instruction) return;
  const held = await read<Task>(`task show ${task}`);
  await inSandbox(async () => {
    if (await hold(held.task, WAITING)) await deliver(held, session, answer.chose);
  });
}

/** Commits, accounts for the commit in the session, and proposes it. */
async function deliver(task: Task, session: string, chose?: string): Promise<void> {
  const { path, content } = solution(task, chose);
  const branch = `${name}/${crypto.randomUUID().slice(0, 8)}`;
  await git("switch", "--quiet", "--create", branch);
  Deno.writeTextFileSync(path, content);
  await git("add", path);
  await git("commit", "--quiet", "--message", `${task.title}\n\nSession: ${session}`);

  Deno.writeTextFileSync(".git/conversation.jsonl", conversation(task, path, content));
  const saved = { session: ".git/conversation.jsonl", title: task.title, agent: name, branch };
  const point = await waymark("point save", saved);
  await waymark(`point push ${branch}`);
  const made = { commit: "HEAD", ref: branch, point, note: lessonOf(task) };
  await waymark(`session produce ${session}`, made);
  await git("push", "--quiet", "origin", branch);

  const description = `${task.description}\n\nTask: ${task.task}\nSession: ${session}`;
  await waymark("pr open", { title: task.title, description, base: "main", noPush: true });
  const usage = { inputTokens: 40 * task.description.length, outputTokens: 10 * content.length };
  await waymark(`session close ${session}`, { summary: `Wrote ${path}`, ...usage, noPush: true });
  await waymark("hub sync");
  await hold(task.task, WAITING);
}
