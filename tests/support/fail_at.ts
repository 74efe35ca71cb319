// Preloaded into Waymark, this stops it just before the FAIL_AT-th change that it makes to a
// folder: with SIGKILL, or with a full disk's error if FAIL_WITH is "ENOSPC".
let left = Number(Deno.env.get("FAIL_AT"));
const isKill = Deno.env.get("FAIL_WITH") !== "ENOSPC";

function step(): void {
  if (--left !== 0) return;
  if (isKill) Deno.kill(Deno.pid, "SIGKILL");
  throw Object.assign(new Error("No space left on device (os error 28)"), { code: "ENOSPC" });
}

function before<A extends unknown[], R>(act: (...args: A) => R): (...args: A) => R {
  return (...args) => {
    step();
    return act(...args);
  };
}

Deno.renameSync = before(Deno.renameSync);
if (isKill) Deno.removeSync = before(Deno.removeSync);
