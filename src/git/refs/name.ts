import { misuse } from "../../errors.ts";

/** What `git check-ref-format` forbids. */
// deno-lint-ignore no-control-regex
const FORBIDDEN = /[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|\/\.|\/\/|\.lock(\/|$)|[/.]$/;

/** Whether `name` is a full name that a ref may have: one under `refs/`, or one like `HEAD`. */
export function isRefName(name: string): boolean {
  return name.startsWith("refs/") ? !FORBIDDEN.test(name) : /^([A-Z_]+_)?HEAD$/.test(name);
}

export function checkRefName(name: string): void {
  if (isRefName(name)) return;
  throw misuse(
    `${JSON.stringify(name)} is not a valid ref name`,
    "leave out spaces, `..`, a final dot or slash, and the characters ~ ^ : ? * [ \\",
  );
}

/** The full name of a branch that may be given as `main` or as `refs/heads/main`. */
export function branchRef(name: string): string {
  return name.startsWith("refs/") ? name : `refs/heads/${name}`;
}

/** A branch's name without `refs/heads/`. */
export function branchName(ref: string): string {
  return ref.replace(/^refs\/heads\//, "");
}

/** Where a clone records a remote's value of a branch, which may be named short or in full. */
export function trackingRef(remote: string, branch: string): string {
  return `refs/remotes/${remote}/${branchName(branch)}`;
}

/** The full names that a short one may stand for, in git's order of preference. */
export function fullNamesOf(name: string): string[] {
  const places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];
  return [...places.map((place) => place + name), `refs/remotes/${name}/HEAD`];
}
