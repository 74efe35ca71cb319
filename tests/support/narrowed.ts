// deno-lint-ignore no-explicit-any
export type Json = any;

/** As much of our answer as has a counterpart in theirs, since an answer may gain fields. */
export function narrowed(ours: Json, theirs: Json): Json {
  if (typeof ours !== "object" || typeof theirs !== "object" || !ours || !theirs) return ours;
  if (Array.isArray(ours)) return ours.map((item, index) => narrowed(item, theirs[index]));
  return Object.fromEntries(
    Object.keys(theirs).map((key) => [key, narrowed(ours[key], theirs[key])]),
  );
}
