import { editConfig } from "../../git/config/edit.ts";
import type { Repository } from "../../git/repository.ts";
import type { CaptureConfig } from "../config.ts";

type Changes = CaptureConfig["git"];

/** What writing these settings would change, on top of what an earlier `enable` changed. */
export function planSettings(
  repo: Repository,
  earlier: Changes,
  wanted: Readonly<Record<string, readonly string[]>>,
): Changes {
  const changes = { ...earlier };
  for (const [key, ours] of Object.entries(wanted)) {
    const look = (now: readonly string[]): readonly string[] => {
      const isStillOurs = key in earlier && areSame(now, earlier[key].ours);
      changes[key] = { ours: [...ours], before: isStillOurs ? earlier[key].before : [...now] };
      return now;
    };
    editConfig(repo, { [key]: look });
  }
  return changes;
}

export function applySettings(
  repo: Repository,
  wanted: Readonly<Record<string, readonly string[]>>,
): void {
  const edits = Object.entries(wanted).map(([key, values]) => [key, () => values]);
  editConfig(repo, Object.fromEntries(edits));
}

/** Puts back what was there, but for any setting that the user has changed since. */
export function undoSettings(repo: Repository, changes: Changes): void {
  const edits = Object.entries(changes).map(([key, { ours, before }]) => [
    key,
    (now: readonly string[]) => areSame(now, ours) ? before : now,
  ]);
  editConfig(repo, Object.fromEntries(edits));
}

function areSame(a: readonly string[], b: readonly string[]): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
