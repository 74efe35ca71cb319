/** Checks each pull request in a clone. Its key can sign the check `test`, and nothing else. */
import type { Pull } from "../../../src/hub/kinds/pull.ts";
import { git, inSandbox, read, subject, waymark } from "./role.ts";

const { head, state } = await read<Pull>(`pr show ${subject}`);
if (state === "open" && head !== null) {
  await inSandbox(async () => {
    const status = await git("diff", "--check", `${head}~`, head)
      .then(() => "success", () => "failure");
    await waymark(`pr check ${subject}`, { name: "test", head, status, noPush: true });
    await waymark("hub sync");
  });
}
