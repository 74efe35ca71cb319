import { logRef } from "../../src/hub/names.ts";
import { newId } from "../../src/hub/write.ts";
import { HubWriter, keyOf } from "./hub.ts";
import { Talker } from "./points.ts";
import type { Sandbox } from "./sandbox.ts";

const AGENT = [
  "repo.read",
  "source.push",
  "hub.create-pr",
  "hub.comment",
  "hub.session",
  "hub.task",
];

const BEFORE = `export async function send(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (!response.ok) throw new Error(\`failed: \${response.status}\`);
  return response;
}
`;
const AFTER = `const ATTEMPTS = 4;

export async function send(request: Request): Promise<Response> {
  for (let attempt = 1;; attempt++) {
    const response = await fetch(request.clone());
    if (response.status < 500 || attempt === ATTEMPTS) return response;
    await sleep(100 * 2 ** attempt);
  }
}
`;

/**
 * A clone with something on every page: a pull request under review, the session and the Points
 * behind it, an open decision and a release's tasks. `tail` ends every text that an agent chooses.
 */
export async function showcase(box: Sandbox, cwd: string, tail = "") {
  box.commit(box.init(cwd), "Add the client", {
    "src/client.ts": BEFORE,
    "README.md": "# Client\n",
  });
  const writer = await HubWriter.create(box, cwd, {
    claude: AGENT,
    reviewer: ["repo.read", "hub.comment", "hub.review", "hub.approve", "hub.merge"],
    ci: ["repo.read", "hub.check:test"],
  });
  await writer.grant("codex", AGENT, { expiresAt: writer.after(3.5 * 86_400) });
  const [session, pull, release, task] = [0, 1, 2, 3].map(() => newId(writer.now));
  const [sessionRef, pullRef] = [logRef("session", session), logRef("pr", pull)];

  const prompt =
    `Retry requests that fail with a 5xx, with backoff. Give up after four attempts.${tail}`;
  const talker = new Talker(box, cwd);
  talker.record(`How does the client handle errors?${tail}`);
  box.git(cwd, "switch", "--quiet", "--create", "claude/retry");
  const file = `docs/retry${tail.replace(/\s+/g, " ").replaceAll("/", "").slice(0, 120)}.md`;
  const head = box.commit(cwd, `Retry server errors with backoff${tail}\n\nSession: ${session}`, {
    "src/client.ts": AFTER,
    [file]: `Server errors are retried three times.${tail}\n`,
  });
  const { point } = talker.say(prompt, {
    command: `deno test src/client_test.ts${tail}`,
    output: `ok | 4 passed | 0 failed${tail}`,
    reply:
      `\`send\` now retries:\n\n- only on a 5xx\n- after 200, 400 and 800 ms\n\n\`\`\`ts\nconst ATTEMPTS = 4;\n\`\`\`\n${tail}`,
  }).save({ commit: head, hubSession: session });

  await writer.write(logRef("task", release), "operator", {
    type: "task.opened",
    title: `Release 1.2${tail}`,
  });
  await writer.write(logRef("task", task), "operator", {
    type: "task.opened",
    title: `Retry failed requests${tail}`,
    description: `Uploads fail whenever the gateway restarts.${tail}`,
    parent: release,
  });
  await writer.write(logRef("task", task), "claude", {
    type: "task.claimed",
    expiresAt: writer.after(7200).toISOString(),
  });

  await writer.write(sessionRef, "claude", {
    type: "session.opened",
    agent: { kind: `claude-code${tail}` },
    task,
  });
  const prompted = await writer.write(sessionRef, "claude", { type: "session.prompted", prompt });
  const produced = await writer.write(sessionRef, "claude", {
    type: "session.produced",
    commits: [head],
    refs: ["refs/heads/claude/retry"],
    pulls: [pull],
    points: [point!],
    note: `gotcha: a Request's body can be read once, so clone it for each attempt${tail}`,
    usage: { inputTokens: 48_200, outputTokens: 3_150 },
  });
  const principal = (await keyOf("codex")).fingerprint;
  await writer.write(sessionRef, "codex", { type: "session.resumed", principal, head: produced });
  await writer.write(sessionRef, "codex", {
    type: "decision.requested",
    question: `Should POST requests be retried too?${tail}`,
    options: [`only with an idempotency key${tail}`, "never"],
  });

  await writer.write(pullRef, "claude", {
    type: "pr.opened",
    title: `Retry server errors with backoff${tail}`,
    description:
      `\`send\` tries a request up to four times. Client errors are returned at once.${tail}`,
    base: "main",
    head,
  });
  const url = tail ? "javascript:document.title='ran'" : "https://ci.example.com/runs/1";
  await writer.write(pullRef, "ci", {
    type: "check.completed",
    head,
    name: "test",
    status: "success",
    url,
  });
  await writer.write(pullRef, "reviewer", {
    type: "comment.created",
    body: `Add jitter here, or every client retries in step.${tail}`,
    head,
    path: "src/client.ts",
    line: 7,
  });
  box.git(cwd, "switch", "--quiet", "main");
  return { writer, session, sessionRef, prompted, pull, release, task, head, point: point!, file };
}

/** The path of one page of each kind. */
export function pagesOf(shown: Awaited<ReturnType<typeof showcase>>): string[] {
  const { session, pull, release, task, head, point, file } = shown;
  return [
    ...[
      "",
      "pulls",
      "tasks",
      "sessions",
      "points",
      "points?q=retry",
      "code",
      "members",
      "usage",
      "memory",
    ],
    ...[
      `pulls/${pull}`,
      `tasks/${release}`,
      `tasks/${task}`,
      `sessions/${session}`,
      `points/${point}`,
    ],
    ...[`history/${head}`, `commit/${head}`, `tree/${head}/docs`, `tree/${head}/src/client.ts`],
    `tree/${head}/docs/${encodeURIComponent(file.slice("docs/".length))}`,
  ].map((path) => `/${path}`);
}
