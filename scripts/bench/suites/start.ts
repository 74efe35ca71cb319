import { type Bench, besideFloor } from "../suite.ts";

export default async function (bench: Bench): Promise<void> {
  await besideFloor(bench, "`--version`", ["--version"], { atMost: 1.5 });
  await besideFloor(bench, "`--help`", ["--help"], { atMost: 1.5 });
  await besideFloor(bench, "`permissions`", ["permissions"]);
  await besideFloor(bench, "`completion`", ["completion", "bash"]);
  await besideFloor(bench, "Completing a word", ["_complete", "--", "task", "cl"]);
}
