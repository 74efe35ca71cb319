/** The make-believe work: a library of unit conversions, one function a task. */

const UNITS: Readonly<Record<string, number>> = {
  inches: 0.0254,
  feet: 0.3048,
  yards: 0.9144,
  miles: 1609.344,
  fathoms: 1.8288,
  furlongs: 201.168,
};

const LESSONS = [
  "convention: one conversion a file, named after its function",
  "gotcha: go through metres, so that each unit has one constant",
  "friction: the check refuses trailing whitespace",
];

interface Described {
  readonly title: string;
  readonly description: string;
}

/** A task whose description says this cannot be finished without a person's answer. */
export const NEEDS_DECISION = "Ask whether to round.";

/** All 30 tasks. The second needs a decision. */
export const TASKS: readonly Described[] = Object.keys(UNITS)
  .flatMap((from) => Object.keys(UNITS).filter((to) => to !== from).map((to) => [from, to]))
  .map(([from, to], index) => ({
    title: `Convert ${from} to ${to}`,
    description: `Add a function that converts ${from} to ${to}.` +
      (index === 1 ? ` ${NEEDS_DECISION}` : ""),
  }));

export function askingFor({ title }: Described): { question: string; option: string } {
  return { question: `${title}: should the result be rounded?`, option: "round,exact" };
}

export function solution({ title }: Described, chose?: string): { path: string; content: string } {
  const [, from, , to] = title.split(" ");
  const exact = `${from} * ${UNITS[from]} / ${UNITS[to]}`;
  const name = `${from}To${to[0].toUpperCase()}${to.slice(1)}`;
  return {
    path: `${from}_to_${to}.ts`,
    content: `/** A length in ${from}, as ${to}. */\n` +
      `export function ${name}(${from}: number): number {\n` +
      `  return ${chose === "round" ? `Math.round(${exact})` : exact};\n}\n`,
  };
}

export function lessonOf({ title }: Described): string {
  return LESSONS[title.length % LESSONS.length];
}

/** What the agent and its model might have said, as plain JSON Lines. */
export function conversation(task: Described, path: string, content: string): string {
  return [
    { role: "user", content: task.description },
    { role: "assistant", content: `I added \`${path}\`:\n\n\`\`\`ts\n${content}\`\`\`` },
  ].map((event) => `${JSON.stringify({ id: crypto.randomUUID(), ...event })}\n`).join("");
}
