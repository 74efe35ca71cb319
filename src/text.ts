/** Text on one line, cut to `width` characters. */
export function oneLine(text: string, width: number = Infinity): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line;
}

/** `1 Point`, `2 Points`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
