/** The index holds something that was not put there. */
export class DamagedIndex extends Error {}

/** FNV-1a of the text, as eight hex digits. */
export function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

/** A value as checksummed JSON. SQLite notices damage to its own structures, but not to a row's. */
export function seal(value: unknown): string {
  const json = JSON.stringify(value);
  return checksum(json) + json;
}

/** The value that was sealed. Throws `DamagedIndex`, which `Cache.use` recovers from. */
export function unseal<T>(sealed: unknown): T {
  if (typeof sealed !== "string") throw new DamagedIndex("a row is not text");
  const json = sealed.slice(8);
  if (!sealed.startsWith(checksum(json))) throw new DamagedIndex("a row fails its checksum");
  return JSON.parse(json);
}
