import { type Oid, short } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import type { Message } from "../../harness/adapter.ts";
import { counted } from "../../text.ts";
import { frameAsData } from "../../untrusted.ts";
import type { Catalog } from "../catalog.ts";
import { formatPassage } from "./passages.ts";
import { brief, type Briefing, sizeOf, titleLine, type Told } from "./select.ts";

/** A briefing as Markdown, not yet framed as data. */
export function formatBriefing(briefing: Briefing): string {
  const sections = briefing.told.flatMap((told) => [
    heading(told),
    ...told.passages.map(formatPassage),
  ]);
  return [opening(briefing), ...sections, leftOut(briefing)].join("\n\n");
}

/** A briefing as Markdown framed as data, at most `bytes` long in all. */
export function framedBriefing(
  repo: Repository,
  catalog: Catalog,
  tips: readonly Oid[],
  bytes: number,
): string {
  // Framing escapes what looks like its own tags, so how much it adds is known only afterwards.
  for (let room = bytes - sizeOf(frameAsData("points", ""));;) {
    const text = frameAsData("points", formatBriefing(brief(repo, catalog, tips, room)));
    if (sizeOf(text) <= bytes || room <= 0) return text;
    room -= Math.max(sizeOf(text) - bytes, room / 20, 1);
  }
}

/** A briefing as the turns of a conversation. Tool use is retold, as tools differ by agent. */
export function messagesOf(briefing: Briefing): Message[] {
  const summary = `${opening(briefing)}\n\n${leftOut(briefing)}`;
  const messages: Message[] = [{
    role: "user",
    text: "The turns that follow were recorded earlier, and have already been acted on.\n\n" +
      frameAsData("points", summary),
  }];
  for (const passage of briefing.told.flatMap(({ passages }) => passages)) {
    const { role, label, text } = passage;
    const isSpoken = label === "User" || label === "Agent";
    messages.push({
      role: role === "user" ? "user" : "assistant",
      text: isSpoken ? text : formatPassage(passage),
    });
  }
  return messages;
}

function opening({ count, titled }: Briefing): string {
  const title = `# Resumed context: ${counted(count, "Point")}, oldest first`;
  if (titled.length === 0) return title;
  const lines = titled.map((point) => `- ${titleLine(point)}`);
  return `${title}\n\n## Earlier Points\n\n${lines.join("\n")}`;
}

function heading({ point, detail, cut }: Told): string {
  const { source, git, created_at } = point.manifest;
  const facts = [source.agent, git.branch && `on ${git.branch}`, created_at.slice(0, 10)]
    .flatMap((fact) => fact ? fact.replace(/[^ -~]/g, "?").slice(0, 36) : []);
  const gaps = [...cut ? ["its start"] : [], ...detail === "words" ? ["earlier tool use"] : []];
  const note = gaps.length > 0 ? `; left out: ${gaps.join(" and ")}` : "";
  return `## ${titleLine(point)}\n(${facts.join(", ")}${note})`;
}

function leftOut({ count, told, titled }: Briefing): string {
  const unnamed = count - told.length - titled.length;
  const gaps = [
    ...unnamed > 0 ? [`${counted(unnamed, "Point")} altogether`] : [],
    ...titled.length > 0 ? [`all but the title of ${counted(titled.length, "Point")}`] : [],
    "reasoning, and the middle of long tool output",
  ];
  const example = titled.at(-1) ?? told.at(-1)?.point;
  const show = `waymark point show ${example ? short(example.id) : "ID"}`;
  return `---\nLeft out: ${gaps.join("; ")}. To read more, run ` +
    `\`${show}\` or \`waymark point search TEXT\`.`;
}
