import { viewOf } from "../../bytes.ts";

/** `PACK`, a version, and the number of entries. */
export const PACK_HEADER_BYTES = 12;
const SIGNATURE = 0x5041434b;

export function encodePackHeader(count: number): Uint8Array {
  const header = new Uint8Array(PACK_HEADER_BYTES);
  [SIGNATURE, 2, count].forEach((word, index) => viewOf(header).setUint32(index * 4, word));
  return header;
}

/** The number of entries that a pack says it has. Versions 2 and 3 differ in nothing. */
export function parsePackHeader(header: Uint8Array): number {
  const view = viewOf(header);
  if (header.length < PACK_HEADER_BYTES) throw new Error("it is cut short");
  if (view.getUint32(0) !== SIGNATURE) throw new Error("it does not start with PACK");
  const version = view.getUint32(4);
  if (version !== 2 && version !== 3) throw new Error(`version ${version} is unknown`);
  return view.getUint32(8);
}
