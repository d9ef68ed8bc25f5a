import type { TopLevelSpec } from "vega-lite";
import { altText } from "../alt-text.js";
import { captionOf, drawable } from "../drawable.js";
import type { Figure } from "../figure.js";
import { EDGE } from "../layout/sheet.js";
import { FONT_SIZE, LINE, TITLE, wrap } from "../layout/text.js";
import { type Paint, paintOf, type Theme } from "../palette.js";
import { type Body, type Context, labelExpression } from "./encodings.js";
import { barsBody, heatBody } from "./rows.js";
import { tidyOf } from "./table.js";
import { uprightBody } from "./upright.js";

export interface SpecOptions {
  /** In pixels; 720 by default. A spec's can also follow its `"container"`. */
  width?: number | "container" | undefined;
  /** By default, what suits the figure. */
  height?: number | undefined;
  theme?: Theme | undefined;
}

export const DEFAULT_WIDTH = 720;
/** A spec that follows its container is laid out for a phone. */
const LEAST_CONTAINER = 350;
const BODIES = {
  lines: uprightBody,
  shares: uprightBody,
  columns: uprightBody,
  bars: barsBody,
  dots: barsBody,
  heat: heatBody,
};

function configOf(paint: Paint, legendOffset: number) {
  const text = {
    labelColor: paint("muted"),
    titleColor: paint("muted"),
    labelFontSize: FONT_SIZE,
    titleFontSize: FONT_SIZE,
    titleFontWeight: "normal",
    labelLimit: 0,
    titleLimit: 0,
  };
  return {
    font: "DejaVu Sans, Verdana, sans-serif",
    view: { stroke: null },
    axis: {
      ...text,
      domain: false,
      ticks: false,
      labelPadding: 7,
      labelFlush: false,
      labelLineHeight: LINE,
      titleLineHeight: LINE,
      titlePadding: 8,
      gridColor: paint("grid"),
    },
    legend: {
      ...text,
      labelColor: paint("ink"),
      orient: "top",
      offset: legendOffset,
      symbolOpacity: 1,
    },
    text: { fontSize: FONT_SIZE, lineHeight: LINE },
  };
}

/** The chart with no title or note. `height` is the plot's. */
export function chartSpec(given: Figure, { width, height, paint, isFixed }: Omit<Context, "figure" | "table">) {
  const figure = drawable({
    ...given,
    series: given.series.filter(({ points, isPinned }) => points.length > 0 && !isPinned),
  });
  const context = { figure, table: tidyOf(figure), paint, width, height, isFixed };
  const { margins, heights, legendOffset, ...body }: Body = BODIES[figure.kind](context);
  const spec = {
    data: { values: context.table.rows },
    transform: [{ calculate: labelExpression(context), as: "label" }, { window: [{ op: "row_number", as: "order" }] }],
    ...body,
    config: configOf(paint, legendOffset),
  };
  return { spec, margins, heights };
}

/** The figure as a Vega-Lite spec for an author to edit, with its data inline. `height` is the plot's. */
export function figureAsVegaLite(
  figure: Figure,
  { width: asked = DEFAULT_WIDTH, height, theme = "light" }: SpecOptions = {},
): TopLevelSpec {
  const paint = paintOf(theme);
  const inner = (asked === "container" ? LEAST_CONTAINER : asked) - 2 * EDGE;
  const { spec, margins } = chartSpec(figure, { width: inner, height, paint, isFixed: false });
  const text = wrap(figure.title, inner, Infinity, TITLE.size * TITLE.bold);
  const { config, height: plotHeight, ...rest } = spec;
  // Text that is wider than a container would squeeze the plot.
  const limit = { expr: `autosize.type == 'pad' ? 0 : containerSize()[0] - ${2 * EDGE}` };
  const title = {
    anchor: "start",
    offset: 12,
    limit,
    fontSize: TITLE.size,
    lineHeight: TITLE.line,
    color: paint("ink"),
    subtitleColor: paint("muted"),
    subtitleFontSize: FONT_SIZE,
    subtitleLineHeight: LINE,
  };
  return {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    description: altText(figure),
    title: {
      text: text.length === 1 ? text[0] : text,
      subtitle: [figure.subtitle ?? "", captionOf(figure)].flatMap((line) => wrap(line, inner)),
    },
    width: asked === "container" ? asked : Math.round(inner - margins),
    height: plotHeight,
    padding: EDGE,
    background: paint("paper"),
    ...rest,
    config: { ...config, title },
  } as object as TopLevelSpec;
}
