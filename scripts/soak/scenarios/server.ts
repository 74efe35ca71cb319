import { equal } from "node:assert/strict";
import { keyOf } from "../../../tests/support/hub.ts";
import { randomText } from "../../../tests/support/secrets.ts";
import { credentialFor, startServer, withCredential } from "../../../tests/support/server.ts";
import type { Scenario } from "../world.ts";
import { withIdentity } from "./hub.ts";

/** Files that differ in each round, so that each brings new objects. */
export function filesOf(round: number, count: number): Record<string, string> {
  const names = Array.from({ length: count }, (_, index) => `folder-${index % 10}/${index}.txt`);
  return Object.fromEntries(names.map((name) => [name, randomText(`${round} ${name}`, 2000)]));
}

/** The server is killed under an atomic push of two branches from stock git. */
export const receivePush: Scenario = async (world) => {
  const { box, program } = world;
  box.init("repos/project", "--bare");
  box.init("work");
  const { hub } = await withIdentity(world, "repos/project");
  const credential = await credentialFor(hub, await keyOf("operator"), undefined, {
    ttlSeconds: 86_400,
  });
  const serve = () => startServer(box, { root: "repos", program });

  function push(url: string) {
    const remote = withCredential(`${url}/project`, credential);
    return box.run(["git", "push", "--atomic", remote, "main", "main:refs/heads/copy"], {
      cwd: "work",
    });
  }
  const tipOf = (branch: string): string =>
    box.git("repos/project", "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`);

  return {
    repositories: ["repos/project"],
    async prepare(round) {
      // Small pushes and large ones are stored differently.
      const commit = box.commit("work", `Round ${round}`, filesOf(round, round % 2 ? 3 : 150));
      const server = await serve();
      return {
        start: () => ({
          kill: () => server.signal("SIGKILL"),
          outcome: push(server.url).then(async ({ code, stderr }) => {
            // Even after a push that got through, the server gets no chance to tidy up.
            await server.stop("SIGKILL");
            equal(/\[remote rejected\]/.test(stderr), false, stderr);
            return { killed: code !== 0, stdout: "" };
          }),
        }),
        async recover({ killed }) {
          if (killed) {
            await using restarted = await serve();
            const { code, stderr } = await push(restarted.url);
            equal(code, 0, stderr);
          }
          equal(tipOf("main"), commit);
          equal(tipOf("copy"), commit);
        },
      };
    },
  };
};
