import * as z from "zod/mini";
import { once } from "../once.ts";
import { MAX_POINT_PARENTS } from "./limits.ts";

/** A Point's `manifest.json`. Other programs write Points too, so what may be absent is filled in. */
export const manifestSchema = once(() => {
  const optionalText = z._default(z.nullable(z.string()), null);
  return z.looseObject({
    version: z.literal([1, 2]),
    /** Waymark writes `stash`, `commit` and `merge`. */
    kind: z._default(z.string(), "stash"),
    title: z._default(z.string(), ""),
    created_at: z._default(z.string(), ""),
    parents: z.array(z.string()).check(z.maxLength(MAX_POINT_PARENTS)),
    source: z.prefault(z.looseObject({ agent: optionalText, session: optionalText }), {}),
    git: z.prefault(
      z.looseObject({
        branch: optionalText,
        head: optionalText,
        dirty: z._default(z.boolean(), false),
        commit: optionalText,
      }),
      {},
    ),
  });
});
export type Manifest = z.infer<ReturnType<typeof manifestSchema>>;
