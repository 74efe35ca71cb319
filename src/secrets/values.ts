import { ordinaryShare } from "./entropy.ts";
import { isPlaceholder } from "./placeholders.ts";

/**
 * What a name says of its value. People choose a `password`, so any text may be one. Programs make a
 * `token`. `any key` may as well be the key of a map.
 */
export type Kind = "password" | "token" | "any key";

/** What a finding calls a credential of this kind. */
export function ruleFor(kind: Kind): string {
  return kind === "password" ? "password or secret" : "key or token";
}

/** What was given to a credential's name, and how. */
export interface Given {
  readonly kind: Kind;
  readonly value: string;
  /** Spelled as in a `.env` file, a shell, a query or a connection string, where all is literal. */
  readonly literal: boolean;
  readonly quoted: boolean;
  /** Nothing follows that would make the value part of an expression or a sentence. */
  readonly standsAlone: boolean;
}

/** Has a digit, and is one word, or is long and has the punctuation of a framework's generated key. */
const QUOTED_TOKEN = /^(?=.*\d)(?:[\w-]{12,}|(?=.*[!#%^&*@])[\w!@#$%^&*()=+-]{40,})$/;

/** Whether the value is the credential itself, rather than code, prose or a stand-in. */
export function isCredential({ kind, value, literal, quoted, standsAlone }: Given): boolean {
  if (value.length < (kind === "password" ? 4 : 8) || /^[\s,:;+)}\]]/.test(value)) return false;
  if (isPlaceholder(value) || isLocation(value)) return false;
  if (literal) return (quoted || !isPlainlyCode(value)) && (kind !== "any key" || !isName(value));

  // Elsewhere, words with spaces or in another script are a message.
  if (value.length < 6 || /\s|[^ -~]{3}/.test(value) || (!quoted && isCode(value))) return false;
  if (kind !== "password") return isMade(value) || (quoted && QUOTED_TOKEN.test(value));
  if (quoted) return !(isName(value) && /pass|secret|[_.-]/i.test(value));
  if (/^[A-Za-z]{8,}$/.test(value)) return standsAlone && !/pass|secret|credential/i.test(value);
  return (standsAlone ? /[\d!@#%^*]/ : /\d/).test(value);
}

/** A generated password may hold dots and brackets, so among literals these alone make no code. */
function isPlainlyCode(value: string): boolean {
  return isCode(value) && !/[#@%^~*]|\d.*[([]|[([].*\d/.test(value) &&
    /[([]|env|pass|secret|token|key|auth/i.test(value);
}

/** A path or a URL. */
function isLocation(value: string): boolean {
  return /^(?:~|\.\.?)?\/[a-z.][\w.-]*(?:\/|$)|^\/[A-Z][a-z]+\/|^[A-Z]:[\\/]|^[a-z]+:\/\//.test(
    value,
  );
}

/** A call, an index, a member, a generic or numeric type, or a regular expression. */
function isCode(value: string): boolean {
  return /^[!&*@]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->|\?)[A-Za-z_$#][\w$]*)*(?:[([<]|!\()/.test(
    value,
  ) ||
    /^[!&*]*[A-Za-z_$]+\d?(?:(?:\??\.|::|->)[A-Za-z_$#][A-Za-z_$]*\d?)+!?$/.test(value) ||
    /^(?:Uint8Array|[a-z]*(?:int|bytes)\d+$|\/[\^[(\\])/.test(value);
}

/** Words and separators alone, as in the name of a variable or a setting. */
function isName(value: string): boolean {
  return /^[A-Za-z_.: -]+$/.test(value) && ordinaryShare(value) > 0.7;
}

/** Made by a program: hex, a UUID, or letters and digits in no order. */
function isMade(value: string): boolean {
  if (!/^[\w.+/=~:|-]{12,}$/.test(value) || !/[A-Za-z]/.test(value)) return false;
  const digitGroups = value.match(/\d+/g)?.length ?? 0;
  if (digitGroups === 0 && value.length < 20) return false;
  return digitGroups >= 3 || /\d{6}/.test(value) || ordinaryShare(value) < 0.55;
}
