// `jsonc-parser`'s own edits lay out the neighbouring values again. These two change no other byte,
// so taking a value out gives back the very text that it was put into.
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

/** The text with a value added last in its object, or in its list if the path ends in -1. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const key = path.at(-1)!;
  const parent = nodeAt(text, path.slice(0, -1));
  if (!parent) return withValue(text, path.slice(0, -1), key === -1 ? [value] : { [key]: value });

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lineAt = (depth: number): string => newline + unit.repeat(depth);
  const name = key === -1 ? "" : `${JSON.stringify(key)}: `;
  const entry = `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll(
    "\n",
    lineAt(path.length),
  );
  const last = parent.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${entry}`);
  const start = parent.offset + 1;
  const isTight = parent.length === 2;
  return splice(text, start, start, isTight ? entry + lineAt(path.length - 1) : entry);
}

/** The text without the value, and without each container that held nothing else. */
export function withoutValue(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  if (!value?.parent) return text;
  const node = value.parent.type === "property" ? value.parent : value;
  const parent = node.parent!;
  const siblings = parent.children!;
  const index = siblings.indexOf(node);
  if (index > 0) return splice(text, endOf(siblings[index - 1]), endOf(node), "");
  if (siblings.length > 1) return splice(text, node.offset, siblings[1].offset, "");
  if (path.length > 1) return withoutValue(text, path.slice(0, -1));
  const rest = text.slice(endOf(node), endOf(parent) - 1).replace(/^\s*,/, "");
  const inside = text.slice(parent.offset + 1, node.offset).replace(/\r?\n[ \t]*$/, "") + rest;
  return splice(text, parent.offset + 1, endOf(parent) - 1, inside.trim() === "" ? "" : inside);
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  return findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true })!, path);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
