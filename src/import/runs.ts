import { extentOf } from "./ranges.js";
import type { Span } from "./table.js";

/**
 * Parts lines where the numbering starts again after a line that is no row. The lines between two tables go with the
 * second, from the first for which `opens` holds.
 */
export function splitAtRestarts<Line>(
  lines: readonly Line[],
  rangeOf: (line: Line) => Span[] | undefined,
  opens: (line: Line) => boolean,
): Line[][] {
  const rows = lines.flatMap((line, index) => {
    const spans = rangeOf(line);
    return spans ? [{ index, low: extentOf(spans)[0], high: extentOf(spans)[1] }] : [];
  });
  const cuts = [0];
  let first = 0;
  for (let at = 2; at < rows.length - 1; at++) {
    const [last, row] = [rows[at - 1]!, rows[at]!];
    const direction = Math.sign(last.low - rows[first]!.low);
    const turnsBack = direction !== 0 && Math.sign(row.low - last.low) === -direction;
    const isRepeat = () => rows.slice(first, at).some(({ low, high }) => low <= row.high && row.low <= high);
    if (!turnsBack || row.index === last.index + 1 || !isRepeat()) continue;
    const opening = lines.slice(last.index + 1, row.index).findIndex(opens);
    cuts.push(last.index + 1 + Math.max(0, opening));
    first = at;
  }
  return cuts.map((from, at) => lines.slice(from, cuts[at + 1]));
}
