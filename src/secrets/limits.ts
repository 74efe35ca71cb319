/** The most patterns that a repository's rule packs may hold between them. */
export const MAX_PACK_RULES = 64;

/** The longest pattern in a rule pack, in characters. */
export const MAX_PATTERN_LENGTH = 512;

/** The most instructions that a pattern may compile to. Matching costs this much a character. */
export const MAX_PATTERN_PROGRAM = 1000;

/** After this many matches of one pattern in one line, the rest of the line is masked unread. */
export const MAX_MATCHES_IN_LINE = 16;

/** An unbroken run of base64-like characters longer than this is data, not a token. */
export const MAX_TOKEN_LENGTH = 16 * 1024;
