/** The tasks' opener: merges what is approved, and closes the task of what is merged. */
import type { Task } from "../../../src/hub/kinds/task.ts";
import type { PullView } from "../../../src/verbs/pull/read.ts";
import { event, read, subject, waymark } from "./role.ts";

const pull = await read<PullView>(`pr show ${subject}`);
if (event === "review.submitted" && pull.mergeable.ok) await waymark(`pr merge ${subject}`);

// An agent wrote the description, so nothing but ids is taken from it.
const [, task, session] =
  /^Task: ([\da-f-]{36})\nSession: ([\da-f-]{36})$/m.exec(pull.description) ??
    [];
if (event === "pr.merged" && task && !(await read<Task>(`task show ${task}`)).closed) {
  await waymark(`task close ${task}`, { pull: subject, session });
}
