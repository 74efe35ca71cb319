const WINDOWS = Deno.build.os === "windows";

/** Resolves the next time that the process is asked to end. */
export function interruption(): Promise<void> {
  const signals: Deno.Signal[] = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM"];
  return new Promise((resolve) => {
    for (const signal of signals) Deno.addSignalListener(signal, () => resolve());
  });
}

/** Calls `reload` on each SIGHUP. Windows has no such signal. */
export function onHangUp(reload: () => void): void {
  if (!WINDOWS) Deno.addSignalListener("SIGHUP", reload);
}
