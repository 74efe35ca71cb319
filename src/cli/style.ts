// Styles travel inside text as Unicode noncharacters, and become escape codes only as the text is
// printed. So everything printed can be cleared of control characters, with no exception to forget.
const CODES = [0, 1, 2, 31, 32, 33, 36];
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufdd6]/g;

/** Control characters less tab and line end, and the marks that reorder text on a screen. */
// deno-lint-ignore no-control-regex
const UNSAFE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** Those of them that `JSON.stringify` leaves as they are. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function styled(code: number): (text: string) => string {
  const mark = String.fromCharCode(FIRST_MARK + CODES.indexOf(code));
  return (text) => `${mark}${text}${String.fromCharCode(FIRST_MARK)}`;
}

export const bold: (text: string) => string = styled(1);
export const dim: (text: string) => string = styled(2);
export const red: (text: string) => string = styled(31);
export const green: (text: string) => string = styled(32);
export const yellow: (text: string) => string = styled(33);
export const cyan: (text: string) => string = styled(36);

export function withoutStyles(text: string): string {
  return text.replace(MARKS, "");
}

/** Writes what could control a terminal as a `\u` escape. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, escapeOf);
}

/** As `escapeControls`, for what `JSON.stringify` wrote, which keeps its value. */
export function escapeJson(text: string): string {
  return text.replace(UNSAFE_IN_JSON, escapeOf);
}

function escapeOf(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text made safe for a terminal, with its styles shown or dropped. */
export function render(text: string, colour: boolean): string {
  const escape = (mark: string): string => `\x1b[${CODES[mark.charCodeAt(0) - FIRST_MARK]}m`;
  return escapeControls(text).replace(MARKS, colour ? escape : () => "");
}
