/** A commit in a drawing of history. */
export interface Node {
  readonly id: string;
  readonly parents: readonly string[];
  readonly text: string;
}

/** Draws nodes that come children first. Each lane is a line of descent that awaits one id. */
export function drawGraph(nodes: Iterable<Node>): string[] {
  const lines: string[] = [];
  const lanes: (string | undefined)[] = [];
  const freeLane = (): number =>
    lanes.includes(undefined) ? lanes.indexOf(undefined) : lanes.length;

  for (const { id, parents, text } of nodes) {
    const [own = freeLane(), ...joining] = [...lanes.keys()].filter((lane) => lanes[lane] === id);
    if (joining.length > 0) lines.push(junction(lanes, own, joining, "╯", "╯"));
    for (const lane of joining) lanes[lane] = undefined;
    lanes[own] = id;
    while (lanes.at(-1) === undefined) lanes.pop();
    const marks = lanes.map((awaited, lane) => lane === own ? "*" : awaited ? "│" : " ");
    lines.push(`${marks.join(" ")} ${text}`);

    lanes[own] = parents[0];
    const opened = parents.slice(1).map((parent) => {
      const lane = freeLane();
      lanes[lane] = parent;
      return lane;
    });
    if (opened.length > 0) lines.push(junction(lanes, own, opened, "╮", "╭"));
  }
  return lines;
}

/** A row that links a lane with others, which end in `right` or `left` by the side they are on. */
function junction(
  lanes: readonly (string | undefined)[],
  own: number,
  others: readonly number[],
  right: string,
  left: string,
): string {
  const first = Math.min(own, ...others);
  const last = Math.max(own, ...others);
  return lanes.map((awaited, lane) => {
    const spans = lane >= first && lane < last;
    const gap = spans ? "─" : " ";
    if (lane === own) return (own === first ? "├" : own === last ? "┤" : "┼") + gap;
    if (others.includes(lane)) return (lane > own ? right : left) + gap;
    return (awaited ? "│" : gap) + gap;
  }).join("").trimEnd();
}
