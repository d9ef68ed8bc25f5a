import { drawable } from "../drawable.js";
import type { Figure } from "../figure.js";
import { bareSvg, EDGE, framed, wholeSvg } from "../layout/sheet.js";
import { paintOf, type Theme } from "../palette.js";
import { drawBars } from "./bars.js";
import { drawHeat } from "./heat.js";
import { drawUpright } from "./upright.js";

export interface PlotOptions {
  /** The browser's own, or a stand-in such as linkedom's. */
  document: Document;
  /** In pixels; 720 by default. */
  width?: number | undefined;
  /** Whether the picture holds its own title, note and background. */
  standsAlone?: boolean | undefined;
  /** Without one, a chart in a page takes its colours from `FIGURE_CSS`, and one that stands alone is light. */
  theme?: Theme | undefined;
}

const DRAW = {
  lines: drawUpright,
  shares: drawUpright,
  columns: drawUpright,
  bars: drawBars,
  dots: drawBars,
  heat: drawHeat,
};

/** The figure as SVG, drawn by Observable Plot. */
export function figureAsSvg(given: Figure, { document, width = 720, standsAlone, theme }: PlotOptions): string {
  const paint = paintOf(theme ?? (standsAlone ? "light" : undefined));
  const figure = drawable(given);
  const chart = DRAW[figure.kind](figure, { document, paint, width: standsAlone ? width - 2 * EDGE : width });
  return standsAlone ? wholeSvg(given, framed(given, chart, width, paint), width, paint) : bareSvg(given, chart, width);
}
