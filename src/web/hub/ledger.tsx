import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import type { LogFacts } from "../../hub/log/fold.ts";
import { PAGE_SIZE } from "../limits.ts";
import { List } from "../parts/boxes.tsx";
import { counted } from "../parts/words.tsx";

/** What a log holds that does not count, so that nothing is missing unexplained. */
export const SetAside: FC<{ ledger: LogFacts }> = ({ ledger }) => {
  const notes = [
    ledger.contested && "Two records claim to have opened this, so it has no author.",
    ledger.redacted.length > 0 && `${counted(ledger.redacted.length, "event")} redacted.`,
    ledger.unreadable.length > 0 &&
    `${counted(ledger.unreadable.length, "event")} of an unknown form.`,
    ...ledger.rejected.slice(0, PAGE_SIZE).map(({ commit, reason }) =>
      `${short(commit)}: ${reason}`
    ),
  ].filter((note) => note !== false);
  if (notes.length === 0) return null;
  return <List title="Set aside" items={notes} row={(note) => <span class="meta">{note}</span>} />;
};
