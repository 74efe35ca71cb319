import { misuse } from "../../errors.ts";

/** What a partial clone leaves out. An object that is asked for by id is sent regardless. */
export interface Filter {
  /** Blobs of this size or more. */
  readonly blobSize: number;
  /** Trees and blobs this far or further below a commit, whose own tree is at 0. */
  readonly depth: number;
}

export const NO_FILTER: Filter = { blobSize: Infinity, depth: Infinity };

/** Reads what `git clone --filter=` takes. */
export function parseFilter(spec: string): Filter {
  const parts = spec.startsWith("combine:") ? spec.slice("combine:".length).split("+") : [spec];
  return parts.reduce((filter, part) => {
    const [match, size = part === "blob:none" ? "0" : Infinity, unit = "", depth = Infinity] =
      /^(?:blob:none|blob:limit=(\d+)([kmg])?|tree:(\d+))$/i.exec(part) ?? [];
    if (!match) {
      throw misuse(
        `the filter ${JSON.stringify(part)} is not supported`,
        "use blob:none, blob:limit=SIZE or tree:DEPTH",
      );
    }
    const scale = unit ? 1024 ** ("kmg".indexOf(unit.toLowerCase()) + 1) : 1;
    return {
      blobSize: Math.min(filter.blobSize, Number(size) * scale),
      depth: Math.min(filter.depth, Number(depth)),
    };
  }, NO_FILTER);
}
