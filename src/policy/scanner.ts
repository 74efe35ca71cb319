import { createScanner, type Scanner } from "../secrets/scanner.ts";
import type { Rules } from "./document.ts";

const scanners = new WeakMap<Rules, Promise<Scanner>>();

/** The scanner that the door uses under these rules. What it has masked, the door lets in. */
export function scannerFor(rules: Rules): Promise<Scanner> {
  return scanners.getOrInsertComputed(rules, () => createScanner(rules.secrets));
}
