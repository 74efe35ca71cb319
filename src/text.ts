/** Text on one line, cut to `width` characters. */
export function oneLine(text: string, width: number = Infinity): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}
