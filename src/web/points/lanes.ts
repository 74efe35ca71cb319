/** A node of a graph that is drawn from children down to parents. */
export interface Node {
  readonly id: string;
  readonly parents: readonly string[];
}

/** The lines through one row of the drawing, by the number of their lane. */
export interface RowLanes {
  /** Where the row's own node is. */
  readonly at: number;
  /** Lanes that come down from the top of the row into the node. */
  readonly arriving: readonly number[];
  /** Lanes that go from the node to the bottom of the row. */
  readonly leaving: readonly number[];
  readonly passing: readonly number[];
}

/** Gives each line of descent a lane, for nodes in an order that has children first. */
export function assignLanes(nodes: readonly Node[]): RowLanes[] {
  /** The parent that each lane is on its way to. */
  const lanes: (string | null)[] = [];
  const freeLane = (): number => lanes.includes(null) ? lanes.indexOf(null) : lanes.length;
  const lanesWhere = (test: (to: string) => boolean): number[] =>
    lanes.flatMap((to, lane) => to !== null && test(to) ? [lane] : []);

  return nodes.map(({ id, parents }) => {
    const arriving = lanesWhere((to) => to === id);
    const passing = lanesWhere((to) => to !== id);
    const at = arriving[0] ?? freeLane();
    for (const lane of [at, ...arriving]) lanes[lane] = null;
    const leaving = parents.map((parent, index) => {
      const lane = index === 0 ? at : lanes.includes(parent) ? lanes.indexOf(parent) : freeLane();
      lanes[lane] = parent;
      return lane;
    });
    return { at, arriving, leaving, passing };
  });
}
