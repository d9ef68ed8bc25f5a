import { refuse } from "../language/diagnostic.js";
import { quote } from "../language/words.js";
import { type Stretch, stretchesOf, valuesIn } from "./coverage.js";
import type { Names } from "./names.js";
import { runsOf, showSpan } from "./ranges.js";
import { excerpt, type RollTable, type Row } from "./table.js";

export interface Bounds {
  /** Their names, rising. */
  settings: string[];
  declarations: string[];
  /** Each row's range, written with the settings. */
  ranges: Map<Row, string[]>;
}

/**
 * Makes a setting of each place where one row ends and the next begins. Its list runs from the bound below to the
 * bound above, so only neighbours can cross; a row starts above both of the last two, so crossing only empties a row.
 */
export function tunableBounds(
  { roll, by, rows, overlaps }: RollTable,
  written: (row: Row) => { mark: string; label: string },
  names: Names,
): Bounds {
  if (overlaps || by)
    refuse(
      by
        ? "The bounds of a two-way table cannot be made settings."
        : "These rows overlap, so there are no bounds between them to tune.",
      undefined,
      "Leave out `--tunable`.",
      "not-tunable",
    );
  const stretches = stretchesOf(rows);
  const offersBetween = (below: Stretch, above: Stretch | undefined): number[] => {
    if (!above || valuesIn(roll, [below.span[1] + 1, above.span[0] - 1]).length > 0) return [];
    const values = valuesIn(roll, [below.span[0], above.span[1]]);
    if (values.length === 0) return [];
    const none = Number.isFinite(below.span[0]) ? below.span[0] - 1 : Math.min(values[0]! - 1, below.span[1]);
    return [none, below.span[1], ...values];
  };

  const bounds: Bounds = { settings: [], declarations: [], ranges: new Map(rows.map((row) => [row, []])) };
  const tops: (string | undefined)[] = [];
  stretches.forEach((stretch, index) => {
    const { row, span } = stretch;
    const offers = offersBetween(stretch, stretches[index + 1]);
    const [before, below] = [tops[index - 2], tops[index - 1]];
    const top = offers.length > 0 ? names.take(`${written(row).mark}_to`) : undefined;
    tops.push(top);
    if (top) {
      const list = runsOf(offers).map(([from, to]) => (from === to ? from : `${from}..${to}`));
      const label = quote(`Highest roll for ${excerpt(written(row).label).slice(1, -1)}`);
      bounds.settings.push(top);
      bounds.declarations.push(`param ${top} = ${span[1]} in ${list.join(", ")} ${label}`);
    }
    const from = below ? `(${before ? `max(${before}, ${below})` : below} + 1)` : span[0];
    const to = top ?? span[1];
    const range = from === -Infinity ? `${to} or less` : to === Infinity ? `${from} or more` : `${from}..${to}`;
    bounds.ranges.get(row)!.push(top || below ? range : showSpan(span));
  });
  if (bounds.settings.length === 0)
    refuse("No two rows meet, so there are no bounds to tune.", undefined, "Leave out `--tunable`.", "not-tunable");
  return bounds;
}
