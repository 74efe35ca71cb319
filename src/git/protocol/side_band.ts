/** Side-band: packets whose first byte says whether they carry data, progress or a fatal error. */
import { decode, encode } from "../../bytes.ts";
import { failure } from "../../errors.ts";
import { lengthPrefix, MAX_PAYLOAD_BYTES, type PacketReader } from "./pkt_line.ts";

const BANDS = { data: 1, progress: 2, error: 3 } as const;

/** Bytes before the payload of a side-band packet: its length, then its band. */
const HEADER_BYTES = 5;

/** The content as packets of one band, as many as it takes. */
export function onBand(band: keyof typeof BANDS, content: string | Uint8Array): Uint8Array {
  const bytes = typeof content === "string" ? encode(content) : content;
  const room = MAX_PAYLOAD_BYTES - 1;
  const framed = new Uint8Array(bytes.length + HEADER_BYTES * Math.ceil(bytes.length / room));
  for (let from = 0, to = 0; from < bytes.length; from += room, to += room + HEADER_BYTES) {
    const part = bytes.subarray(from, from + room);
    framed.set(encode(lengthPrefix(part.length + 1)), to);
    framed[to + HEADER_BYTES - 1] = BANDS[band];
    framed.set(part, to + HEADER_BYTES);
  }
  return framed;
}

/** The data band, up to a flush. Progress is dropped, and the error band is thrown. */
export async function* dataBand(reader: PacketReader): AsyncGenerator<Uint8Array> {
  while (true) {
    const found = await reader.next();
    if (found === "end") throw failure("the remote hung up before it had finished", "try again");
    if (typeof found === "string") return;
    if (found[0] === BANDS.data) yield found.subarray(1);
    else if (found[0] !== BANDS.progress) {
      const said = found[0] === BANDS.error ? found.subarray(1) : found;
      throw failure(`the remote said: ${decode(said).trim()}`);
    }
  }
}
