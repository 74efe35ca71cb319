/** The bytes of a fetch request, or of a push's commands. */
export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
/** The refs that one push may change. */
export const MAX_PUSH_REFS = 100_000;
/** The bytes of a pushed ref's name, and of one part of it, which becomes a file name. */
export const MAX_REF_NAME_BYTES = 1024;
export const MAX_REF_PART_BYTES = 250;
/** Past this many prefixes, a listing reads every ref once and filters. */
export const MAX_SEPARATE_PREFIXES = 256;
