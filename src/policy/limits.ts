/** The size of `policy.json`. */
export const MAX_POLICY_BYTES = 256 * 1024;

/** The size of a file that both sides changed, for the door to merge it. */
export const MAX_MERGED_FILE_BYTES = 4 * 1024 * 1024;

/** The lines of such a file. */
export const MAX_MERGED_LINES = 100_000;

/** The files and folders that both sides changed. Trees that share subtrees can name billions. */
export const MAX_MERGED_PATHS = 2_000;

/** The separate places in which one side may change such a file. Each costs a pass over it. */
export const MAX_MERGED_HUNKS = 1_500;

/** The `.gitattributes` files of one side that a merge reads. Past it, no file merges by lines. */
export const MAX_ATTRIBUTE_BYTES = 256 * 1024;

/** The steps that matching their patterns could take at worst. Past it, no file merges by lines. */
export const MAX_ATTRIBUTE_STEPS = 250_000_000;

/** How many times a batch is judged again because a ref that it rested on moved meanwhile. */
export const MAX_JUDGEMENTS = 32;

/** The joins that a push may add for each record that it adds. Each lost race for a log costs one. */
export const MAX_JOINS_A_RECORD = 32;

/** Past that, how many more joins than records a log may hold. */
export const MAX_SPARE_JOINS = 64;
