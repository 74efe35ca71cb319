import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod/mini";
import { secondsIn } from "../duration.ts";
import { failure, type WaymarkError } from "../errors.ts";
import { MAX_JSON_DEPTH, placeOf as fieldAt } from "../json.ts";
import { MAX_CONCURRENCY, MAX_TIMEOUT_SECONDS } from "./limits.ts";

const EXAMPLE = 'a rule reads {"ref": "refs/hub/task/*", "on": ["task.opened"], "run": ["agent"]}';

const QUOTED_CHARACTERS = 12;

const text = z.string("must be text").check(z.regex(/^[^\0]*$/, "must not hold a NUL"));

const variable = z.string("must be a variable's name").check(
  z.regex(/^[A-Za-z_]\w*$/, "is not a variable's name"),
  z.refine(
    (name) => !/^(LD_|DYLD_)/i.test(name),
    "changes how programs are loaded, which Deno forbids here; set it in a wrapper script",
  ),
);

/** A number may be written as text, which `read` turns into one. */
function numeric(
  read: (text: string) => number | undefined,
  number: z.ZodMiniType<number>,
): z.ZodMiniType<number> {
  return z.pipe(z.transform((value) => typeof value === "string" ? read(value) : value), number);
}

const timeout = numeric(
  secondsIn,
  z.number('must be seconds, or a duration such as "15m"').check(
    z.positive("must be above zero"),
    z.maximum(MAX_TIMEOUT_SECONDS, "must be at most 7 days"),
  ),
);

const IN_RANGE = `must be a whole number from 1 to ${MAX_CONCURRENCY}`;
const concurrency = numeric(
  Number,
  z.int(IN_RANGE).check(z.minimum(1, IN_RANGE), z.maximum(MAX_CONCURRENCY, IN_RANGE)),
);

const writtenRule = z.strictObject({
  name: z.nullish(text.check(z.trim(), z.regex(/^\P{Cc}*$/u, "must be one line of plain text"))),
  ref: z.string("must be a ref, or a prefix that ends in *").check(
    z.startsWith("refs/hub/", "must be under refs/hub/, which is all that wake reads"),
    z.regex(/^[^*\s]*\**$/, "may have * only at its end, and no spaces"),
  ),
  on: z.nullish(z.array(text, "must be a list of event types")),
  run: z.array(text, "must be a list of the program and its arguments; there is no shell").check(
    z.refine((argv) => Boolean(argv[0]), "must name a program"),
  ),
  timeout: z.optional(timeout),
  concurrency: z.optional(concurrency),
  cwd: z.optional(text),
  env: z.optional(z.record(variable, text, "must map variables' names to text")),
  passEnv: z.optional(z.array(variable, "must be a list of variables' names")),
}, "must be an object");

const rulesFile = z.strictObject({
  $schema: z.optional(z.string()),
  version: z.optional(z.literal(1, "is not one that this Waymark reads")),
  rules: z.array(writtenRule, "must be a list"),
}, 'must be an object with "rules"');

/** A rule as the operator wrote it. */
export type WrittenRule = z.infer<typeof writtenRule>;

/** A `wake.json` that parsed. */
export interface RulesFile {
  readonly rules: readonly WrittenRule[];
  /** `file:line:column: rules[0].run`, for a message about that value. */
  placeOf(path: readonly PropertyKey[]): string;
}

/** Reads the text of a `wake.json`, comments and trailing commas allowed. A mistake throws. */
export function parseRulesFile(source: string, file: string): RulesFile {
  const at = (offset: number): string => {
    const lines = source.slice(0, offset).split(/\r\n|\r|\n/);
    return `${file}:${lines.length}:${lines.at(-1)!.length + 1}`;
  };
  if (nestsTooDeep(source)) throw failure(`${file} nests deeper than any rule does`, EXAMPLE);
  const tree = parseSyntax(source, at);
  const placeOf = (path: readonly PropertyKey[]): string =>
    `${at(nearestNode(tree, path).offset)}: ${fieldAt(path) || "the file"}`;

  const parsed = rulesFile.safeParse(getNodeValue(tree));
  if (!parsed.success) throw mistake(parsed.error.issues, placeOf);
  return { rules: parsed.data.rules, placeOf };
}

function parseSyntax(source: string, at: (offset: number) => string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(source, errors, { allowTrailingComma: true });
  if (tree === undefined || errors.length > 0) {
    const [{ error, offset, length }] = errors;
    const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    const token = source.slice(offset, offset + Math.min(length, QUOTED_CHARACTERS));
    const found = token === "" ? "the end of the file" : token;
    throw failure(`${at(offset)}: this is not JSON (${cause}), at ${found}`, EXAMPLE);
  }
  const repeated = repeatedKey(tree);
  if (repeated) throw failure(`${at(repeated.offset)}: "${repeated.value}" is given twice`);
  return tree;
}

/** The parser recurses, so depth is measured first, by its scanner. */
function nestsTooDeep(source: string): boolean {
  const scanner = createScanner(source, true);
  for (let depth = 0; scanner.getPosition() < source.length;) {
    scanner.scan();
    const token = source[scanner.getTokenOffset()];
    if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    else if ((token === "[" || token === "{") && ++depth > MAX_JSON_DEPTH) return true;
  }
  return false;
}

/** JSON lets the last of two equal keys win, which would drop a rule or a setting unseen. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const [key] = child.children!;
      if (seen.has(key.value)) return key;
      seen.add(key.value);
    }
    const nested = repeatedKey(child);
    if (nested) return nested;
  }
}

/** The value at the path or, if that is missing, the nearest one around it. */
function nearestNode(tree: Node, path: readonly PropertyKey[]): Node {
  return findNodeAtLocation(tree, path as (string | number)[]) ??
    nearestNode(tree, path.slice(0, -1));
}

function mistake(issues: z.core.$ZodIssue[], placeOf: RulesFile["placeOf"]): WaymarkError {
  // A misspelt key also shows as a missing one, and the spelling is the cause.
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const known = Object.keys((unknown.path.length > 0 ? writtenRule : rulesFile).shape);
    return failure(
      `${placeOf([...unknown.path, unknown.keys[0]])} is not a setting`,
      `the settings here are ${known.join(", ")}`,
    );
  }
  const [issue] = issues;
  const { message } = issue.code === "invalid_key" ? issue.issues[0] : issue;
  return failure(`${placeOf(issue.path)} ${message}`, EXAMPLE);
}
