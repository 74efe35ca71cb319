/** The most characters of JSON in a tool's result. Longer texts and lists are cut, and say so. */
export const MAX_RESULT_LENGTH = 20_000;

/** The most characters of one message from a client. */
export const MAX_MESSAGE_LENGTH = 10 * 1024 * 1024;

/** How many items a listing gives unless asked, and at most. */
export const DEFAULT_PAGE = 10;
export const MAX_PAGE = 25;

/** The largest briefing that `resume` gives, in tokens. */
export const MAX_BUDGET = 20_000;
