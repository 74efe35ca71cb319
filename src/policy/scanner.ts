import { createScanner, type Scanner } from "../secrets/scanner.ts";
import type { Rules } from "./document.ts";

const scanners = new WeakMap<Rules, Promise<Scanner>>();

/** The scanner that the door uses under these rules. What it has masked, the door lets in. */
export function scannerFor(rules: Rules): Promise<Scanner> {
  const scanner = scanners.get(rules) ?? createScanner(rules.secrets);
  scanners.set(rules, scanner);
  return scanner;
}
