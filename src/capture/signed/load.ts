import type { Capture } from "../conversation.ts";

/** What hooks do to signed sessions. It is loaded only in a clone that has a key. */
export async function signed(
  { config }: Capture,
): Promise<typeof import("./sessions.ts") | undefined> {
  return config.key === null ? undefined : await import("./sessions.ts");
}
