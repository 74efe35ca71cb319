import { misuse } from "../../errors.ts";
import { type Flag, parsed, withDefault, withLetter } from "../flags.ts";

/** `--port`, for a command that listens. */
export function portFlag(byDefault: string): Flag<number> {
  const port = parsed("N", "The port; 0 takes any free one", (word) => {
    if (/^\d+$/.test(word) && Number(word) <= 65_535) return Number(word);
    throw misuse(`${JSON.stringify(word)} is not a port`, "give a number from 0 to 65535");
  });
  return withLetter("p", withDefault(port, byDefault));
}
