/** The most Points that one answer of `why` links to a commit, and that one look-up considers. */
export const MAX_LINKED_POINTS = 50;

/** The most sessions, tasks or pull requests that one answer of `why` shows. */
export const MAX_LINKED_RECORDS = 20;

/** The most conversations that `why` reads in search of the call that wrote a line. */
export const MAX_POINTS_SEARCHED = 12;

/** How many of a commit's files `why` compares with those that Points describe. */
export const MAX_FILES_COMPARED = 200;

/** How many added lines `why` looks for in a conversation, from how many files of what size. */
export const MAX_LINES_SOUGHT = 24;
export const MAX_FILES_READ = 8;
export const MAX_SOUGHT_FILE_BYTES = 1024 * 1024;

/** The most commits that one `verify` checks. */
export const MAX_VERIFIED_COMMITS = 100_000;
