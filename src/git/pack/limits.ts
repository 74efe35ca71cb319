const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

/** The size of one incoming pack. */
export const MAX_PACK_BYTES = 8 * GIB;
/** The objects in one incoming pack. */
export const MAX_PACK_OBJECTS = 4_000_000;
/** A file that is stored whole, and so can be streamed. */
export const MAX_BLOB_BYTES = 4 * GIB;
/** A file that is a delta or the base of one, and so must be held. Git makes no delta past this. */
export const MAX_DELTA_BYTES = 512 * MIB;
/** A commit, tree or tag. */
export const MAX_STRUCTURE_BYTES = 64 * MIB;
/** What any pack may inflate to, however small it is. */
export const INFLATION_ALLOWANCE = GIB;
/** What it may inflate to beyond that, for each of its own bytes. */
export const MAX_INFLATION_RATIO = 4096;
/** Deltas on deltas. Git makes no longer chain. */
export const MAX_DELTA_DEPTH = 4095;
/** The parents of one commit. */
export const MAX_PARENTS = 1024;
/** Folders within folders, as git's `core.maxTreeDepth`. */
export const MAX_TREE_DEPTH = 2048;
/** A `.gitmodules` file, which must be read to be checked. */
export const MAX_GITMODULES_BYTES = 4 * MIB;
