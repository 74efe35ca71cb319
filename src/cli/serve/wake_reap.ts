import { reap } from "../../wake/reaper.ts";
import { command } from "../command.ts";

export default command({
  details: "Wake starts this by itself, and writes the ids of its programs to it.",
  example: "waymark wake _reap",
  run: () => reap(Deno.stdin.readable),
});
