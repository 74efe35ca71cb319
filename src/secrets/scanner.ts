import { decode, encode } from "../bytes.ts";
import { findAssignments } from "./assignments.ts";
import { findInForms } from "./forms.ts";
import { isJson, maskJsonStrings, maskJsonText } from "./json.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { findInRuns } from "./runs.ts";
import type { ScanSettings } from "./settings.ts";
import { findSpans, type Masked, maskSpans, type Rule } from "./spans.ts";
import { findUrlCredentials } from "./urls.ts";

/** A secret in a record: where it is and what it seems to be, but never its text. */
export interface Finding {
  /** As in `prompt`, `agent.model` or `options[1]`; empty if the value itself is a string. */
  readonly field: string;
  readonly rule: string;
}

/** Finds and masks secrets. Text that it has masked, it finds clean. */
export interface Scanner {
  /** Masks plain text. */
  mask(text: string): Masked;
  /** Masks JSON and leaves it valid, or masks as plain text what is not JSON. */
  maskJson(json: string): Masked;
  /** `maskJson` of each line of UTF-8. Clean bytes come back as the same array. */
  maskLines(bytes: Uint8Array): { readonly bytes: Uint8Array; readonly count: number };
  /** The first secret in each string of a JSON value. */
  find(value: unknown): Finding[];
}

const ALWAYS_ON = [findPrivateKeys, findInRuns, findUrlCredentials, findAssignments, findInForms];

/** The scanner with only the rules that are always on. */
export const defaultScanner: Scanner = scannerWith([]);

/** A scanner with a repository's own rules too. Throws, naming the rule, if a pattern is unusable. */
export async function createScanner(settings: ScanSettings = {}): Promise<Scanner> {
  const { packs = [], personal = [] } = settings;
  const rules: Rule[] = [];
  if (packs.length > 0) rules.push(...packs.flatMap((await import("./packs.ts")).compilePack));
  if (personal.length > 0) {
    rules.push(...personal.map((await import("./personal.ts")).personalRule));
  }
  return scannerWith(rules);
}

function scannerWith(ownRules: readonly Rule[]): Scanner {
  const rules = [...ALWAYS_ON, ...ownRules];

  const mask = untilClean((text) => maskText(rules, text));
  const maskJson = untilClean((json) => {
    const masked = maskJsonText(ALWAYS_ON, json);
    if (ownRules.length === 0) return masked;
    if (!isJson(json)) return mask(json);
    const { text, count } = maskJsonStrings((text) => maskText(ownRules, text), masked.text);
    return { text, count: count + masked.count };
  });

  return {
    mask,
    maskJson,
    maskLines(bytes) {
      const text = decode(bytes);
      const masked = text.includes("\n") ? eachLine(maskJson, text) : maskJson(text);
      return { bytes: masked.count === 0 ? bytes : encode(masked.text), count: masked.count };
    },
    find: (value) => findInValue(ownRules, value, mask),
  };
}

function maskText(rules: readonly Rule[], text: string): Masked {
  const spans = findSpans(rules, text);
  return { text: maskSpans(text, spans), count: spans.length };
}

function eachLine(mask: (line: string) => Masked, text: string): Masked {
  const lines = text.split("\n").map(mask);
  const count = lines.reduce((sum, line) => sum + line.count, 0);
  return { text: lines.map((line) => line.text).join("\n"), count };
}

/** Masking one secret can lay bare the edge of another that was run together with it. */
function untilClean(maskOnce: (text: string) => Masked): (text: string) => Masked {
  return (original) => {
    let masked: Masked = { text: original, count: 0 };
    for (let round = 0; round < 4; round++) {
      const { text, count } = maskOnce(masked.text);
      if (count === 0) break;
      masked = { text, count: masked.count + count };
    }
    return masked;
  };
}

function findInValue(ownRules: readonly Rule[], root: unknown, mask: Scanner["mask"]): Finding[] {
  const findings: Finding[] = [];
  // A queue rather than recursion, as the value may be nested deeper than the stack.
  const queue = [{ field: "", key: "", value: root }];
  for (const { field, key, value } of queue) {
    const text = typeof value === "string" ? value : "";
    // A lone word is judged with its key, which may call it a password or an id.
    const [span] = [
      ...findSpans(ALWAYS_ON, key),
      ...findSpans(ALWAYS_ON, /^[^\s"\\]+$/.test(text) ? `"${key}":"${text}"` : text),
      ...findSpans(ownRules, text),
    ];
    if (span) findings.push({ field: mask(field).text, rule: span.rule });

    if (typeof value !== "object" || value === null) continue;
    for (const [name, child] of Object.entries(value)) {
      if (Array.isArray(value)) queue.push({ field: `${field}[${name}]`, key: "", value: child });
      else queue.push({ field: field ? `${field}.${name}` : name, key: name, value: child });
    }
  }
  return findings;
}
