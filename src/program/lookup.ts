import type { LookupTable, Range } from "./program.js";

// A table over several keys, as a reduced decision diagram over intervals (Strehl and Thiele, "Symbolic model checking of
// process networks using interval diagram techniques"). A node is its number of intervals, then each one's first key, then
// each one's child. On the last level a child is the result. A key below the first interval counts as in it.

/** The result for these keys. Keys that were never given get a neighbour's. */
export function lookUp({ nodes, root }: LookupTable, keys: ArrayLike<number>): number {
  let at = root;
  for (let level = 0; level < keys.length; level++) {
    const size = nodes[at]!;
    let low = 0;
    for (let high = size - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (nodes[at + 1 + middle]! <= keys[level]!) low = middle;
      else high = middle - 1;
    }
    at = nodes[at + 1 + size + low]!;
  }
  return at;
}

/** For each level, the keys beyond which the result no longer changes. */
export function keyRanges({ nodes, root }: LookupTable, levels: number): Range[] {
  const ranges: Range[] = [];
  for (let level = new Set([root]); ranges.length < levels;) {
    const below = new Set<number>();
    let [low, high] = [Infinity, -Infinity];
    for (const at of level) {
      const size = nodes[at]!;
      if (size > 1) [low, high] = [Math.min(low, nodes[at + 2]! - 1), Math.max(high, nodes[at + size]!)];
      for (const child of nodes.subarray(at + 1 + size, at + 1 + 2 * size)) below.add(child);
    }
    ranges.push(low <= high ? [low, high] : [0, 0]);
    level = below;
  }
  return ranges;
}

/** Each row is its keys, at least one, and then its result. */
export function tableOf(rows: ArrayLike<number>[]): LookupTable {
  const levels = rows[0]!.length - 1;
  const sorted = rows.toSorted((a, b) => {
    let level = 0;
    while (level < levels && a[level] === b[level]) level++;
    return a[level]! - b[level]!;
  });
  const nodes: number[] = [];
  const shared = new Map<string, number>();
  const range: [number, number] = [Infinity, -Infinity];

  const build = (from: number, to: number, level: number): number => {
    if (level === levels) {
      const result = sorted[from]![levels]!;
      range[0] = Math.min(range[0], result);
      range[1] = Math.max(range[1], result);
      return result;
    }
    const firsts: number[] = [];
    const children: number[] = [];
    for (let start = from, end = from; start < to; start = end) {
      const key = sorted[start]![level]!;
      while (end < to && sorted[end]![level] === key) end++;
      const child = build(start, end, level + 1);
      if (child === children.at(-1)) continue;
      firsts.push(key);
      children.push(child);
    }
    const node = [firsts.length, ...firsts, ...children];
    const name = node.join();
    if (!shared.has(name)) {
      shared.set(name, nodes.length);
      for (const item of node) nodes.push(item);
    }
    return shared.get(name)!;
  };
  const root = build(0, sorted.length, 0);
  return { nodes: Int32Array.from(nodes), root, range };
}
