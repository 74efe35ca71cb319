import { deepEqual, equal, ok } from "node:assert/strict";
import { generateHub } from "../../../scripts/bench/inputs/hub.ts";
import { seeded } from "../../../scripts/bench/suite.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { indexPath } from "../../cache/cache.ts";
import { remove, stat } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { type Hub, openHub } from "../hub.ts";
import { logRef, TRUST_REF } from "../names.ts";

async function answersOf(hub: Hub): Promise<unknown> {
  return [
    [...(await hub.requireTrust()).members],
    (await hub.trustLog()).records,
    await hub.tasks(),
    await hub.tasks({ state: "free" }),
    await hub.sessions(),
    await hub.sessionOfBranch("work-3"),
    await hub.pulls({ state: "open" }),
    await hub.usage(),
    await hub.memory(),
    await hub.activity(),
  ];
}

/** What a new process would answer. */
async function ask<T>(
  box: Sandbox,
  repo: Repository,
  question: (hub: Hub) => Promise<T>,
): Promise<T> {
  using hub = openHub(repo, box.context("."));
  return await question(hub);
}

/** How many objects a new process reads to answer. */
async function readsFor(box: Sandbox, repo: Repository, question: (hub: Hub) => Promise<unknown>) {
  let reads = 0;
  const objects = Object.create(repo.objects, {
    read: { value: (id: string) => (reads++, repo.objects.read(id)) },
    find: { value: (id: string) => (reads++, repo.objects.find(id)) },
    header: { value: (id: string) => repo.objects.header(id) },
  });
  await ask(box, { ...repo, objects }, question);
  return reads;
}

async function start(box: Sandbox, size = 24) {
  const { ids } = await generateHub(box, "repo", { sessions: size, tasks: size, pulls: 6 });
  const w = await HubWriter.open(box, "repo");
  return { w, repo: w.repo, ids };
}

Deno.test("deleting, cutting or scribbling on the index changes no answer", async () => {
  using box = new Sandbox();
  const { repo } = await start(box);
  const expected = await ask(box, repo, answersOf);
  const random = seeded(1);
  const damages = [
    () => new Uint8Array(),
    (bytes: Uint8Array) => bytes.subarray(0, bytes.length >> 1),
    (bytes: Uint8Array) => bytes.map(() => random() * 256),
    (bytes: Uint8Array) => bytes.fill(0, bytes.length >> 1),
    (bytes: Uint8Array) => bytes.map((byte) => byte === 0x71 ? 0x70 : byte),
    ...Array.from({ length: 30 }, () => (bytes: Uint8Array) => {
      const start = Math.floor(random() * bytes.length);
      return bytes.fill(random() * 256, start, start + 1 + random() * 600);
    }),
  ];
  const files = [
    indexPath(repo),
    ...["trust", "trust-log"].map((name) => box.path(`repo/waymark/index.${name}`)),
  ];
  const whole = files.map((path) => Deno.readFileSync(path));
  for (const damage of damages) {
    files.forEach((path, n) => Deno.writeFileSync(path, damage(whole[n].slice())));
    deepEqual(await ask(box, repo, answersOf), expected);
  }
  remove(box.path("repo/waymark"));
  deepEqual(await ask(box, repo, answersOf), expected);
});

Deno.test("a hub that stays open survives the loss of its index", async () => {
  using box = new Sandbox();
  const { w, repo, ids } = await start(box);
  await answersOf(w.hub);
  remove(box.path("repo/waymark"));
  await w.write(logRef("task", ids.task[0]), "operator", {
    type: "task.closed",
    outcome: "abandoned",
  });
  deepEqual(await answersOf(w.hub), await ask(box, repo, answersOf));
});

Deno.test("a repository that cannot be written to gives the same answers", async () => {
  using box = new Sandbox();
  const { repo } = await start(box);
  remove(box.path("repo/waymark"));
  const deno = ["run", "--quiet", "--no-prompt", "--allow-read", "--allow-env", "--allow-sys"];
  const main = new URL("../../../main.ts", import.meta.url).href;
  const config = ["--config", new URL("../../../deno.json", import.meta.url).pathname];
  const ran = await box.run([Deno.execPath(), ...deno, ...config, main, "task", "list", "--all"], {
    cwd: "repo",
  });
  equal(ran.stderr, "");
  equal(stat(box.path("repo/waymark")), undefined);
  deepEqual(JSON.parse(ran.stdout), (await ask(box, repo, (hub) => hub.tasks())).items);
});

Deno.test("a listing reads only the logs that moved, whatever else the trust log gains", async () => {
  using box = new Sandbox();
  const { w, repo, ids } = await start(box);
  const list = () => readsFor(box, repo, (hub) => hub.tasks());
  ok(await list() > 24 * 4);
  equal(await list(), 0);

  await w.write(logRef("task", ids.task[0]), "claude", { type: "task.reparented", parent: "" });
  equal(await list(), 2 * 4);
  await w.write(TRUST_REF, "operator", { type: "trust.checkpoint" });
  await w.revoke("codex", "rotated");
  await ask(box, repo, (hub) => hub.trust());
  equal(await list(), 0);
  await w.revoke("codex", "compromised");
  ok(await list() > 24 * 4);
});

Deno.test("a long log costs only its newest records", async () => {
  using box = new Sandbox();
  const { w, repo, ids: { session: [id] } } = await start(box, 1);
  const plan = { type: "session.planned", plan: "Next" } as const;
  for (let n = 0; n < 40; n++) await w.write(logRef("session", id), "claude", plan);
  const show = () => readsFor(box, repo, (hub) => hub.session(id));
  ok(await show() > 40 * 4);
  await w.write(logRef("session", id), "claude", plan);
  ok(await show() < 8 * 4);
});

Deno.test("the index follows refs that stock git moves, packs and deletes", async () => {
  using box = new Sandbox();
  const { repo, ids } = await start(box);
  const closed = () => ask(box, repo, (hub) => hub.countTasks({ state: "closed" }));
  const [first, second] = [3, 7].map((n) => logRef("task", ids.task[n]));
  equal(await closed(), 6);
  box.git("repo", "update-ref", first, `${first}^`);
  equal(await closed(), 5);
  box.git("repo", "pack-refs", "--all");
  box.git("repo", "update-ref", "-d", second);
  equal(await closed(), 4);
});

Deno.test("pages cover every item once, in either order", async () => {
  using box = new Sandbox();
  const { w: { hub }, ids } = await start(box);
  for (const order of ["oldest", "newest"] as const) {
    const seen = [];
    let cursor: string | null = null;
    do {
      const page: Awaited<ReturnType<Hub["tasks"]>> = await hub.tasks({ cursor, limit: 8, order });
      equal(page.items.length, 8);
      seen.push(...page.items.map(({ task }) => task));
      cursor = page.nextCursor;
    } while (cursor);
    deepEqual(seen, order === "oldest" ? ids.task : ids.task.toReversed());
  }
  const first = await hub.activity({ limit: 5 });
  const second = await hub.activity({ limit: 5, cursor: first.nextCursor });
  deepEqual([...first.items, ...second.items], (await hub.activity({ limit: 10 })).items);
});

Deno.test("a sweep that is shared with workers finds every log", async () => {
  using box = new Sandbox();
  const { ids } = await generateHub(box, "repo", { tasks: 1600 });
  const { items } = await ask(box, box.open("repo"), (hub) => hub.tasks());
  deepEqual(items.map(({ task }) => task), ids.task);
  deepEqual(items.map(({ available }) => available), ids.task.map((_, n) => n % 2 === 0));
});

Deno.test("a long listing gives each task once, even if the index is damaged half way", async () => {
  using box = new Sandbox();
  const { repo, ids } = await start(box, 300);
  const listed: string[] = [];
  const { nextCursor } = await ask(box, repo, (hub) =>
    hub.tasks({
      limit: 290,
      each(tasks) {
        if (listed.length === 0) Deno.truncateSync(indexPath(repo), 100);
        listed.push(...tasks.map(({ task }) => task));
      },
    }));
  const all = ids.task.toSorted();
  deepEqual([listed, nextCursor], [all.slice(0, 290), all[289]]);
  ok(stat(indexPath(repo))!.size > 100);
});
