import type { Axis, Point } from "./axes.js";

const SCATTERED = 120;
const EXPANDED_AT_ONCE = 3;

/** Points spread evenly over the space, by Roberts's additive sequence. */
function scatter(axes: Axis[], count: number): Point[] {
  let ratio = 2;
  for (let turn = 0; turn < 30; turn++) ratio = (1 + ratio) ** (1 / (axes.length + 1));
  return Array.from({ length: count }, (_, index) =>
    axes.map(({ values }, axis) => Math.floor(((0.5 + index / ratio ** (axis + 1)) % 1) * values.length)),
  );
}

/** Steps of 1, 2, 4... along each axis, and a step along each pair of axes, which follows a slanting valley. */
function neighbours(axes: Axis[], point: Point): Point[] {
  const moved = (...moves: [axis: number, by: number][]) =>
    point.map((index, axis) => index + (moves.find((move) => move[0] === axis)?.[1] ?? 0));
  const found: Point[] = [];
  axes.forEach(({ values }, axis) => {
    for (let step = 1; step < values.length; step *= 2) found.push(moved([axis, step]), moved([axis, -step]));
    for (let other = Math.max(0, axis - 3); other < axis; other++)
      for (const by of [1, -1]) found.push(moved([axis, by], [other, by]), moved([axis, by], [other, -by]));
  });
  return found.filter((one) => one.every((index, axis) => index >= 0 && index < axes[axis]!.values.length));
}

/** Best-first search of a space too big to list. `tryAll` scores points; `ranked` gives all scored so far, best first. */
export async function searchBestFirst(
  axes: Axis[],
  start: Point,
  most: number,
  tryAll: (points: Point[]) => Promise<void>,
  ranked: () => Point[],
): Promise<void> {
  const [tried, expanded] = [new Set<string>(), new Set<string>()];
  let batch = [start, ...scatter(axes, Math.min(SCATTERED, most / 4))];
  while (batch.length > 0 && tried.size < most) {
    const fresh = batch.filter((point) => tried.size < most && !tried.has(point.join()) && tried.add(point.join()));
    await tryAll(fresh);
    const best = [
      ...(expanded.size === 0 ? [start] : []),
      ...ranked().filter((point) => !expanded.has(point.join())),
    ].slice(0, EXPANDED_AT_ONCE);
    for (const point of best) expanded.add(point.join());
    // Going back to today's value is a step too, since the smaller change wins a tie.
    batch = best.flatMap((point) => [
      ...point.map((_, axis) => point.with(axis, start[axis]!)),
      ...neighbours(axes, point),
    ]);
  }
}
