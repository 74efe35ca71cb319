/** Waymark's part of a file that others write too lies between two comment lines. */

/** Some lines as a block. An `owner` tells apart the blocks that share a file. */
export function marked(lines: string, owner?: string): string {
  return `# >>> ${markOf(owner)}\n${lines}\n# <<< ${markOf(owner)}\n`;
}

/** The block in a text, whatever line ends an editor has given it. */
export function blockIn(text: string, owner?: string): string | undefined {
  const mark = markOf(owner);
  return new RegExp(`^# >>> ${mark}\\r?\\n[^]*?^# <<< ${mark}(\\r?\\n|$)`, "m").exec(text)?.[0];
}

/** The text with some lines as its block: in place of the one there, or else at the end. */
export function withBlock(text: string, lines: string, owner?: string): string {
  const block = marked(lines, owner);
  const earlier = blockIn(text, owner);
  return earlier ? text.replace(earlier, () => block) : text.replace(/(?<=[^\n])$/, "\n") + block;
}

/** The text as it was before the block went in. */
export function withoutBlock(text: string, owner?: string): string {
  return text.replace(blockIn(text, owner) ?? "", "");
}

function markOf(owner?: string): string {
  return owner ? `waymark ${owner}` : "waymark";
}
