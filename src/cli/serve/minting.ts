/** The flags that `credential` and `credential-helper` share. */
import { misuse } from "../../errors.ts";
import { CAPABILITIES, isCapability } from "../../hub/capabilities.ts";
import { duration, type Flag, list, parsed, withDefault, withLetter } from "../flags.ts";

export const ttl: Flag<number> = withDefault(duration("How long it lasts, at most 24h"), "1h");

/** `--capability`, which reads as `byDefault` when it is not given. */
export function capabilityFlag(byDefault: string): Flag<string[]> {
  const one = parsed("LIST", "The most that it may do", (name) => {
    if (isCapability(name)) return name;
    throw misuse(
      `${JSON.stringify(name)} is not a capability`,
      `they are ${CAPABILITIES.join(", ")} and hub.check:NAME`,
    );
  });
  return withLetter("c", withDefault(list(one), byDefault));
}
