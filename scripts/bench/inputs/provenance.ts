import { encode } from "../../../src/bytes.ts";
import { encodeCommit, writeCommit } from "../../../src/git/commit.ts";
import type { Oid } from "../../../src/git/hash.ts";
import { identityAt } from "../../../src/git/identity.ts";
import { writeFiles } from "../../../src/git/tree.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import type { Sandbox } from "../../../tests/support/sandbox.ts";
import { type GeneratedHub, generateHub } from "./hub.ts";
import { generatePoints } from "./points.ts";

const COMMITS_PER_SESSION = 10;

/** A clone with this many Points, sessions and tasks, and a tenth as many pull requests. */
export async function generateClone(
  box: Sandbox,
  name: string,
  size: number,
  seed: number,
): Promise<Pick<GeneratedHub, "keys" | "ids"> & { commits: Oid[] }> {
  const counts = { sessions: size, tasks: size, pulls: Math.ceil(size / 10), seed };
  const { path, keys, ids } = await generateHub(box, `${name}.git`, counts);
  const { commits } = generatePoints(box, name, size, seed);
  box.git(name, "fetch", "--quiet", path, "refs/meta/*:refs/meta/*", "refs/hub/*:refs/hub/*");
  box.git(name, "pack-refs", "--all");
  return { keys, ids, commits };
}

/** A repository whose `main` has this many commits, each signed and produced by a session. */
export async function generateSignedHistory(
  box: Sandbox,
  name: string,
  count: number,
): Promise<{ repoId: string }> {
  box.init(name);
  const writer = await HubWriter.create(box, name, { claude: ["source.push", "hub.session"] });
  const { objects } = writer.repo;
  const { signer, line } = await keyOf("claude");
  const author = identityAt("Claude", "claude@example.com", new Date());
  let parents: Oid[] = [];

  for (let made = 0; made < count;) {
    const ref = writer.newRef("session");
    const commits: Oid[] = [];
    for (; made < count && commits.length < COMMITS_PER_SESSION; made++) {
      const tree = writeFiles(objects, { "notes.txt": encode(`${made}\n`) });
      const message = `Change ${made}\n\nSession: ${ref.split("/").at(-1)}\n`;
      const commit = { tree, parents, author, committer: author, message };
      const signature = await signer.sign(encodeCommit(commit), "git");
      parents = [writeCommit(objects, { ...commit, extra: [["gpgsig", signature.trimEnd()]] })];
      commits.push(...parents);
    }
    await writer.write(ref, "claude", { type: "session.opened", agent: {} });
    await writer.write(ref, "claude", { type: "session.produced", commits });
  }
  writer.point("refs/heads/main", parents[0]);
  box.git(name, "gc", "--quiet");
  box.git(
    name,
    "config",
    "gpg.ssh.allowedSignersFile",
    box.write("signers", `${author.email} ${line}\n`),
  );
  return await writer.hub.requireTrust();
}
