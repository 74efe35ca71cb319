import * as z from "zod/mini";
import { once } from "../once.ts";
import { MAX_PACK_RULES, MAX_PATTERN_LENGTH } from "./limits.ts";

const rulePack = once(() => {
  const name = z.string().check(z.minLength(1), z.maxLength(64));
  /** RE2 syntax, matched against one line at a time. */
  const pattern = z.string().check(z.minLength(1), z.maxLength(MAX_PATTERN_LENGTH));
  return z.object({ name, rules: z.array(z.object({ name, pattern })) });
});

/** What a repository scans for beyond the rules that are always on. */
export const scanSettings = once(() =>
  z.object({
    packs: z.optional(
      z.array(z.lazy(rulePack)).check(z.refine(
        (packs) => packs.flatMap((pack) => pack.rules).length <= MAX_PACK_RULES,
        `rule packs may hold at most ${MAX_PACK_RULES} rules between them`,
      )),
    ),
    personal: z.optional(z.array(z.enum(["email", "phone", "address"]))),
  })
);

export type ScanSettings = z.infer<ReturnType<typeof scanSettings>>;
export type RulePack = z.infer<ReturnType<typeof rulePack>>;
export type PersonalCategory = NonNullable<ScanSettings["personal"]>[number];
