import { command } from "../command.ts";
import { COMMANDS } from "../commands.ts";
import { flagName, wordsAfter } from "../help.ts";
import { route } from "../route.ts";

export default command({
  args: "[WORD...]",
  example: "waymark _complete -- task cl",
  async run({ args, terminal }) {
    const partial = args.at(-1) ?? "";
    const { name, words } = route(args.slice(0, -1));
    const loaded = await COMMANDS.find((entry) => entry.name === name)?.load();
    const flags = Object.entries(loaded?.default.flags ?? {});
    const awaited = flags.find(([key]) => flagName(key) === words.at(-1))?.[1].placeholder;

    const candidates = awaited
      ? awaited.split("|").filter((value) => value === value.toLowerCase())
      : partial.startsWith("-")
      ? [...flags.map(([key]) => flagName(key)), "--help"]
      : [...words.length === 0 ? wordsAfter(name).keys() : []];
    for (const word of candidates) if (word.startsWith(partial)) terminal.print(word);
  },
});
