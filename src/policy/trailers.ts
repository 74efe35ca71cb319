/** The values of a message's `Session:` lines. They need not be in its last paragraph. */
export function sessionTrailers(message: string): string[] {
  return message.split("\n").flatMap((line) =>
    line.startsWith("Session:") ? line.slice("Session:".length).trim() : []
  );
}
