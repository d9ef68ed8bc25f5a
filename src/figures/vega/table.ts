import type { Drawable } from "../drawable.js";
import { byX, type Point } from "../figure.js";

// A figure as one tidy table: a row for each series at each `x`.

export interface Tidy {
  /** The names of the fields. `series` is there if there are several. */
  x: string;
  series: string | undefined;
  value: string;
  /** For each band, what its two fields start with. */
  bands: string[];
  rows: Record<string, number | string | null>[];
}

/** Fields with a meaning of their own, in the table or in a transform. */
const TAKEN =
  "low high simulated simulated_low simulated_high label range guide order last at size above total floor top from to".split(
    " ",
  );

const rounded = (value: number | null | undefined) =>
  // Rounding must not make a chance certain.
  typeof value === "number" ? (Number(value.toPrecision(10)) === 1 ? value : Number(value.toPrecision(10))) : null;

export function tidyOf({ series, kind, unit, xLabel, seriesLabel = "", valueLabel }: Drawable): Tidy {
  const taken = new Set(TAKEN);
  const fieldFor = (label: string, otherwise: string) => {
    const words =
      label
        .toLowerCase()
        .normalize("NFD")
        .replace(/\p{M}/gu, "")
        .match(/[a-z\d]+/g) ?? [];
    const name = words.join("_");
    const field = words.length <= 3 && /^[a-z]/.test(name) && !taken.has(name) && !(name in {}) ? name : otherwise;
    taken.add(field);
    return field;
  };
  const value =
    unit === "chance"
      ? fieldFor("", "chance")
      : fieldFor(/^(?:x|series)$/i.test(valueLabel) ? "" : valueLabel, "value");
  const x = fieldFor(/^series$/i.test(xLabel) ? "" : xLabel, "x");
  const name = series.length > 1 || kind === "heat" ? fieldFor(seriesLabel, "series") : undefined;
  const bands = (series[0]?.bands ?? []).map(({ label }, index) => fieldFor(label, `band_${index + 1}`));
  const bounds = (prefix: string, point: Pick<Point, "low" | "high"> | undefined) =>
    (["low", "high"] as const).flatMap((side) =>
      point?.[side] === undefined ? [] : [[prefix + side, rounded(point[side])]],
    );
  const rows = series.flatMap((one) => {
    const [rolled, ranges] = [byX(one.rolled ?? []), (one.bands ?? []).map(({ points }) => byX(points))];
    return one.points.map((point) => {
      const dot = rolled(point.x);
      return Object.fromEntries([
        ...(name ? [[name, one.label]] : []),
        [x, point.x],
        [value, rounded(point.value)],
        ...bounds("", point),
        ...(dot ? [["simulated", rounded(dot.value)], ...bounds("simulated_", dot)] : []),
        ...bands.flatMap((band, index) => bounds(`${band}_`, ranges[index]?.(point.x))),
      ]) as Tidy["rows"][0];
    });
  });
  return { x, series: name, value, bands, rows };
}
