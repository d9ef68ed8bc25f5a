/**
 * The strongly connected components reachable from `roots`, upstream first.
 * Tarjan's algorithm ("Depth-first search and linear graph algorithms", 1972), without recursion. With the moves A → B,
 * B → A and B → C, they are {A, B} and then {C}.
 */
export function componentsFrom(roots: number[], successors: (node: number) => number[]): number[][] {
  const order = new Map<number, number>();
  const reach = new Map<number, number>();
  const done = new Set<number>();
  const open: number[] = [];
  const path: { node: number; rest: number[] }[] = [];
  const components: number[][] = [];
  const enter = (node: number) => {
    reach.set(node, order.size);
    order.set(node, order.size);
    open.push(node);
    path.push({ node, rest: successors(node) });
  };
  const lower = (node: number, to: number) => reach.set(node, Math.min(reach.get(node)!, to));

  for (const root of roots) {
    if (!order.has(root)) enter(root);
    while (path.length > 0) {
      const { node, rest } = path.at(-1)!;
      const next = rest.pop();
      if (next === undefined) {
        path.pop();
        if (path.length > 0) lower(path.at(-1)!.node, reach.get(node)!);
        if (reach.get(node) !== order.get(node)) continue;
        const component = open.splice(open.lastIndexOf(node));
        for (const member of component) done.add(member);
        components.push(component);
      } else if (!order.has(next)) enter(next);
      else if (!done.has(next)) lower(node, order.get(next)!);
    }
  }
  return components.toReversed();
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
