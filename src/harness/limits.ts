/** The longest line of a transcript. With its envelope it still fits in one Point's file. */
export const MAX_LINE_BYTES = 40_000_000;

/** The largest transcript that is one JSON document, which cannot be read a line at a time. */
export const MAX_DOCUMENT_BYTES = 200_000_000;

/** A record nested deeper than this is kept as text. */
export const MAX_RECORD_DEPTH = 200;
