const SLAB_BYTES = 256 * 1024;
const CLOSING_BRACE = 0x7d;
const encoder = new TextEncoder();

/** What is left of the buffer that envelopes are cut from. One buffer each would cost far more. */
let slab = new Uint8Array(0);

/** The opening text, the record's bytes and a closing brace, as one line. */
export function enclose(opening: string, record: Uint8Array): Uint8Array {
  const most = opening.length * 3 + record.length + 1;
  if (slab.length < most) slab = new Uint8Array(Math.max(most, SLAB_BYTES));
  const start = encoder.encodeInto(opening, slab).written;
  const end = start + record.length;
  slab.set(record, start);
  slab[end] = CLOSING_BRACE;
  const line = slab.subarray(0, end + 1);
  slab = slab.subarray(end + 1);
  return line;
}
