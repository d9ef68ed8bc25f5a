import { type Figure, type Point, xsOf } from "../figure.js";
import { sayBriefly } from "../numbers.js";
import type { Shades } from "../scales.js";
import { LINE, NARROW, widest } from "./text.js";

// A heat map's size, and whether its cells have room for their values.

export function sayCell(point: Point, { unit }: Figure, { isRough }: Shades): string {
  const { value } = point;
  if (value === null) return "";
  if (!isRough) return sayBriefly(point, unit);
  return value > 0 && value < 0.01 ? "<1%" : value < 1 && value > 0.99 ? ">99%" : `${Math.round(100 * value)}%`;
}

export const mapHeightFor = ({ series }: Figure, width: number): number =>
  Math.max(30, width < NARROW ? Math.min(245, 36 * series.length) : Math.min(440, 28 * series.length));

export function hasRoomInCells(figure: Figure, shades: Shades, width: number, height: number): boolean {
  const texts = figure.series.flatMap(({ points }) => points.map((point) => sayCell(point, figure, shades)));
  return height / figure.series.length > LINE && widest(texts) + 4 <= width / xsOf(figure).length;
}
