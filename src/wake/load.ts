import { sha256 } from "@noble/hashes/sha2.js";
import { basename, resolve } from "pathe";
import { encode } from "../bytes.ts";
import type { Env } from "../context.ts";
import { failure } from "../errors.ts";
import { readText, stat } from "../files.ts";
import { findProgram } from "../find_program.ts";
import type { Repository } from "../git/repository.ts";
import { environmentFor } from "./environment.ts";
import { DEFAULT_TIMEOUT_SECONDS, MAX_RULES_BYTES } from "./limits.ts";
import type { Program, Rule } from "./rule.ts";
import { parseRulesFile, type WrittenRule } from "./rules_file.ts";

/** The folders that rules are read from, and that their programs start in. */
export type RulesPlace = Pick<Repository, "commonDir" | "workTree">;

/** Where a repository's rules are: beside its objects, and never among them. */
export function rulesPath(repo: RulesPlace): string {
  return `${repo.commonDir}/wake.json`;
}

/** A repository's rules with their programs found, or undefined if it has no `wake.json`. */
export function loadRules(repo: RulesPlace, env: Env): Rule[] | undefined {
  const path = rulesPath(repo);
  if ((stat(path)?.size ?? 0) > MAX_RULES_BYTES) {
    throw failure(`${path} is larger than ${MAX_RULES_BYTES} bytes`, "move long text to a script");
  }
  const source = readText(path);
  if (source === undefined) return undefined;

  const file = parseRulesFile(source, path);
  const seen = new Map<string, number>();
  return file.rules.map((rule, index) => {
    // Changing a limit or a name does not make it another rule, whose events would run again.
    const text = JSON.stringify([rule.ref, rule.run, rule.cwd, rule.env]);
    seen.set(text, (seen.get(text) ?? 0) + 1);
    const trigger = {
      key: sha256(encode(`${seen.get(text)} ${text}`)).toHex().slice(0, 16),
      name: rule.name || `${basename(rule.run[0])}#${index + 1}`,
      ref: rule.ref,
      on: rule.on?.includes("*") ? [] : rule.on ?? [],
      concurrency: rule.concurrency ?? 1,
    };
    const placeOf = (field: string): string => file.placeOf(["rules", index, field]);
    return { trigger, program: programOf(rule, repo, env, placeOf) };
  });
}

function programOf(
  rule: WrittenRule,
  repo: RulesPlace,
  own: Env,
  placeOf: (field: string) => string,
): Program {
  const cwd = resolve(repo.workTree ?? repo.commonDir, rule.cwd ?? ".");
  if (!stat(cwd)?.isDirectory) throw failure(`${placeOf("cwd")} names ${cwd}, which is no folder`);

  const env = environmentFor(rule, own);
  const [name, ...args] = rule.run;
  const path = findProgram(name, cwd, env);
  if (path === undefined) {
    throw failure(
      `${placeOf("run")} names ${JSON.stringify(name)}, and there is no such executable file`,
      /\s/.test(name)
        ? "there is no shell: give the program and each argument as items of the list"
        : `a name is looked for on the PATH, and a relative path from ${cwd}; a script needs chmod +x`,
    );
  }
  return { path, args, cwd, env, timeoutSeconds: rule.timeout ?? DEFAULT_TIMEOUT_SECONDS };
}
