/** The most characters of JSON in a tool's result. Longer texts and lists are cut, and say so. */
export const MAX_RESULT_LENGTH = 20_000;

/** How many items a listing gives unless asked, and at most. */
export const DEFAULT_PAGE = 10;
export const MAX_PAGE = 25;

/** The largest briefing that `resume` gives, in tokens. */
export const MAX_BUDGET = 20_000;
