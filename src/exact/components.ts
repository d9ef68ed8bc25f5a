/** A graph in compressed rows: the successors of `node` are `to[begin[node]]` up to, but not with, `to[end[node]]`. */
export interface Edges {
  begin: ArrayLike<number>;
  end: ArrayLike<number>;
  to: ArrayLike<number>;
}

/** The moves within a strongly connected component, in compressed rows, and each state's chance of leaving it. */
export interface Component<W> {
  begin: number[];
  to: number[];
  chances: W[];
  out: W[];
}

export interface Components {
  /** The nodes, a component at a time, downstream first. In a component, each comes after those that the search went on to. */
  nodes: Int32Array;
  /** Where each component starts in `nodes`, and then where the last ends. */
  starts: Int32Array;
  /** For each node, its turn in the search, from 1. */
  entered: Int32Array;
}

/**
 * The strongly connected components, by Tarjan's algorithm ("Depth-first search and linear graph algorithms", 1972) without
 * recursion. With the moves A → B, B → A and B → C, they are {C} and then {B, A}.
 */
export function componentsOf({ begin, end, to }: Edges): Components {
  const size = begin.length;
  const entered = new Int32Array(size);
  /** The earliest turn that a node leads back to; `DONE` once it has its component. */
  const reach = new Int32Array(size);
  const DONE = size + 1;
  const path = new Int32Array(size);
  const nextEdge = new Int32Array(size);
  /** Nodes that the search has left, and that still wait for their component. */
  const waiting = new Int32Array(size);
  const nodes = new Int32Array(size);
  const starts = new Int32Array(size + 1);
  let turns = 0;
  let waitingSize = 0;
  let placed = 0;
  let components = 0;

  for (let root = 0; root < size; root++) {
    if (entered[root] !== 0) continue;
    let depth = 0;
    path[0] = root;
    nextEdge[0] = begin[root]!;
    entered[root] = reach[root] = ++turns;
    while (depth >= 0) {
      const node = path[depth]!;
      if (nextEdge[depth]! < end[node]!) {
        const next = to[nextEdge[depth]!++]!;
        if (entered[next] === 0) {
          path[++depth] = next;
          nextEdge[depth] = begin[next]!;
          entered[next] = reach[next] = ++turns;
        } else if (reach[next]! < reach[node]!) reach[node] = reach[next]!;
        continue;
      }
      waiting[waitingSize++] = node;
      depth--;
      if (reach[node]! < entered[node]!) {
        reach[path[depth]!] = Math.min(reach[path[depth]!]!, reach[node]!);
        continue;
      }
      let first = waitingSize - 1;
      while (first > 0 && entered[waiting[first - 1]!]! > entered[node]!) first--;
      for (let at = first; at < waitingSize; at++) reach[(nodes[placed++] = waiting[at]!)] = DONE;
      waitingSize = first;
      starts[++components] = placed;
    }
  }
  return { nodes, starts: starts.subarray(0, components + 1), entered };
}

/** The components that can be reached from `roots`, upstream first, each in the order in which it was met. */
export function componentsFrom(roots: number[], successors: (node: number) => number[]): number[][] {
  const ids = new Map([...new Set(roots)].map((root, id) => [root, id]));
  const idOf = (node: number) => ids.get(node) ?? ids.set(node, ids.size).size - 1;
  const edges = { begin: [] as number[], end: [] as number[], to: [] as number[] };
  for (const node of ids.keys()) {
    edges.begin.push(edges.to.length);
    const nexts = successors(node);
    for (let at = nexts.length - 1; at >= 0; at--) edges.to.push(idOf(nexts[at]!));
    edges.end.push(edges.to.length);
  }
  const names = [...ids.keys()];
  const { nodes, starts, entered } = componentsOf(edges);
  return Array.from(starts.subarray(1), (end, index) =>
    [...nodes.subarray(starts[index], end)].toSorted((a, b) => entered[a]! - entered[b]!).map((id) => names[id]!),
  ).toReversed();
}

/** Whether every round trip in a component has a length that some number above 1 divides. */
export function isPeriodic(first: number, successors: (node: number) => number[]): boolean {
  const levels = new Map([[first, 0]]);
  let period = 0;
  for (const [node, level] of levels)
    for (const next of successors(node)) {
      if (!levels.has(next)) levels.set(next, level + 1);
      for (let gap = Math.abs(level + 1 - levels.get(next)!); gap > 0;) [period, gap] = [gap, period % gap];
    }
  return period > 1;
}
