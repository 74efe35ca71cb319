import { short } from "../../git/hash.ts";
import { oneLine } from "../../text.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { searchPoints } from "../../verbs/point/search.ts";
import { command } from "../command.ts";
import { count, json, withDefault, withLetter } from "../flags.ts";
import { dim, yellow } from "../style.ts";

export default command({
  args: "TEXT",
  flags: { limit: withLetter("n", withDefault(count("The most matches to list"), "50")), json },
  details: "Titles and conversations are searched, newest first, in any letter case.",
  example: 'waymark point search "retry-after"',
  run({ args, flags, context, terminal }) {
    const { items, nextCursor } = searchPoints(scopeOf(context), args[0], { limit: flags.limit });
    if (flags.json) terminal.json(items);
    else if (items.length === 0) terminal.note("no Point has that text");
    else {
      for (const [point, matches] of Map.groupBy(items, ({ point }) => point)) {
        const lines = matches.map(({ kind, event, excerpt }) =>
          `  ${kind} ${dim(oneLine(event ?? ""))}\n    ${oneLine(excerpt)}`
        );
        terminal.print(
          [`${yellow(short(point))} ${oneLine(matches[0].title)}`, ...lines].join("\n"),
        );
      }
    }
    if (nextCursor) terminal.note("there are more matches; raise --limit to see them");
  },
});
