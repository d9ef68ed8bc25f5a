import type { Drawable } from "../drawable.js";
import { byX, xsOf } from "../figure.js";
import { sayBriefly } from "../numbers.js";
import { LINE, NARROW, wrap } from "./text.js";

// Names beside the ends of lines and stacks. Neither library keeps labels apart.

export interface EndLabel {
  lines: string[];
  /** Where it belongs on the scale. */
  value: number;
  color: number;
}

export const LEADER = 16;

/** The plot's height that suits a chart of this width. */
export const plotHeightFor = (width: number): number => Math.round(Math.min(300, Math.max(210, width * 0.4)));
export const labelRoomFor = (width: number): number => (width < NARROW ? 64 : Math.min(190, width * 0.27));
const heightOf = ({ lines }: EndLabel) => lines.length * LINE + 3;

export const isStacked = ({ kind, series }: Drawable): boolean =>
  kind === "shares" || (kind === "columns" && series.filter(({ isPinned }) => !isPinned).length > 1);

/** Each series' name and last value; nothing unless all have one, and fit. */
export function endLabelsOf(figure: Drawable, width: number, height: number): EndLabel[] {
  const { kind, unit } = figure;
  const series =
    kind === "lines" ? figure.series : figure.series.filter(({ isPinned }) => !isPinned && isStacked(figure));
  const lastX = xsOf(figure).at(-1)!;
  let top = 0;
  const labels = series.flatMap(({ label, points, color }): EndLabel[] => {
    const last = byX(points)(lastX);
    if (typeof last?.value !== "number") return [];
    const text = (kind === "lines" && series.length === 1 ? "" : `${label}: `) + sayBriefly(last, unit);
    const value = kind === "lines" ? last.value : (top += last.value) - last.value / 2;
    return [{ lines: wrap(text, labelRoomFor(width)), value, color }];
  });
  const areShort = labels.every(({ lines }) => lines.length <= (width < NARROW ? 1 : 3));
  const needed = labels.reduce((sum, label) => sum + heightOf(label), 0);
  return labels.length === series.length && areShort && needed <= height ? labels : [];
}

/** Each label goes as near its value as its neighbours allow: pushed down in one pass, and back up in another. */
export function dodged(labels: EndLabel[], pixelOf: (value: number) => number, top: number, bottom: number) {
  const placed = labels
    .map((label) => ({ ...label, at: pixelOf(label.value), top: 0 }))
    .toReversed()
    .toSorted((a, b) => a.at - b.at);
  let edge = top - LINE / 2;
  for (const label of placed) edge = (label.top = Math.max(label.at - LINE / 2, edge)) + heightOf(label);
  edge = bottom + LINE / 2 + 2;
  for (const label of placed.toReversed()) edge = label.top = Math.min(label.top, edge - heightOf(label));
  return placed;
}
