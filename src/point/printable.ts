const CONTROLS =
  // deno-lint-ignore no-control-regex
  /\x1b\[[\d;?]*[a-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/gi;

/** The text without colour codes and other control characters, which only a terminal reads. */
export function printable(text: string): string {
  return text.replace(CONTROLS, "");
}
