/**
 * Each archive in `frozen/` is a repository that an earlier Waymark wrote, with every kind of record
 * and Point, and what that version answered. Every later version must give those answers, and may
 * add fields. Never change an archive: when a format grows, add another.
 */
import { deepEqual, equal } from "node:assert/strict";
import { listFolder } from "../src/files.ts";
import { narrowed } from "./support/narrowed.ts";
import { Sandbox } from "./support/sandbox.ts";

const FOLDER = `${import.meta.dirname}/frozen`;

for (const { name } of listFolder(FOLDER)) {
  Deno.test(`the frozen repository ${name} gives the answers that it always gave`, async () => {
    using box = new Sandbox();
    box.write("frozen.tar.gz", Deno.readFileSync(`${FOLDER}/${name}`));
    equal((await box.run(["tar", "xzof", "frozen.tar.gz"])).code, 0);
    for (const [command, expected] of Object.entries(JSON.parse(box.read("answers.json")))) {
      const answer = JSON.parse(await box.ok("project", ...command.split(" "), "--json"));
      deepEqual({ [command]: narrowed(answer, expected) }, { [command]: expected });
    }
    await box.ok("project", "fsck");
    box.git("project", "fsck", "--strict");
  });
}
