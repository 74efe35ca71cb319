import { failure } from "../errors.ts";
import { fromBase64 } from "./wire.ts";

/** Bytes between BEGIN and END lines, 70 columns wide, as OpenSSH writes them. */
export function armour(label: string, bytes: Uint8Array): string {
  const body = bytes.toBase64().replace(/.{1,70}/g, "$&\n");
  return `-----BEGIN ${label}-----\n${body}-----END ${label}-----\n`;
}

/** The bytes between the BEGIN and END lines, however the lines between are wrapped or ended. */
export function unarmour(label: string, text: string, subject: string): Uint8Array {
  const header = `-----BEGIN ${label}-----`;
  const start = text.indexOf(header);
  if (start < 0) throw failure(`${subject} has no "BEGIN ${label}" line`);
  const end = text.indexOf(`-----END ${label}-----`, start + header.length);
  if (end < 0) throw failure(`${subject} is cut short: it has no "END ${label}" line`);
  return fromBase64(text.slice(start + header.length, end), subject);
}
