/** Rows of a list, commits of a history, or events of a timeline on one page. */
export const PAGE_SIZE = 40;
/** Events of a conversation on one page. */
export const EVENTS_A_PAGE = 100;
/** Files of a diff on one page. */
export const FILES_A_PAGE = 20;
/** Lines of one file's diff among others, and of a file or a diff on its own page. */
export const LINES_AMONG_OTHERS = 300;
export const LINES_A_PAGE = 2_000;
/** A larger file is offered for download, and neither shown nor compared. */
export const MAX_SHOWN_FILE_BYTES = 2 * 1024 * 1024;
/** Two versions that differ in more lines are shown as one replacing the other. */
export const MAX_EDIT_LINES = 1_000;
/** Longer text is cut, and the page says how to get the rest. */
export const MAX_SHOWN_CHARACTERS = 20_000;
/** Highlighting can take time that grows with the square of these, so past them text is plain. */
export const MAX_HIGHLIGHTED_CHARACTERS = 100_000;
export const MAX_HIGHLIGHTED_LINE = 500;
/** Commits of a pull request that are traced to their prompts on one page. */
export const COMMITS_WITH_PROMPTS = 10;
/** Points that one page of a search reads, so that it cannot hold up the server. */
export const POINTS_A_SEARCH = 150;
