import { decode, encode } from "../bytes.ts";

/** One header of a commit or tag. A value of several lines is held without its indent. */
export type Header = readonly [name: string, value: string];

/** The layout that commits and tags share: headers, an empty line, a message. */
export interface Headed {
  readonly headers: readonly Header[];
  readonly message: string;
}

export function parseHeaded(bytes: Uint8Array): Headed {
  const text = decode(bytes);
  const gap = text.indexOf("\n\n");
  const head = gap < 0 ? text.replace(/\n$/, "") : text.slice(0, gap);
  const headers = head.split(/\n(?! )/).map((line): Header => {
    const space = line.indexOf(" ");
    if (space < 0) return [line, ""];
    return [line.slice(0, space), line.slice(space + 1).replaceAll("\n ", "\n")];
  });
  return { headers, message: gap < 0 ? "" : text.slice(gap + 2) };
}

export function encodeHeaded({ headers, message }: Headed): Uint8Array {
  const lines = headers.map(([name, value]) => `${name} ${value.replaceAll("\n", "\n ")}\n`);
  return encode(`${lines.join("")}\n${message}`);
}
