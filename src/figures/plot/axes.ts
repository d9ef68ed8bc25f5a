import * as Plot from "@observablehq/plot";
import type { Figure } from "../figure.js";
import type { Names } from "../layout/names.js";
import type { Panel } from "../layout/sheet.js";
import { FONT_SIZE, LINE, widest, wrap } from "../layout/text.js";
import { sayTick } from "../numbers.js";
import type { Paint } from "../palette.js";
import { domainOf, roundStep, tickCountOf } from "../scales.js";
import { markupIn } from "./markup.js";

/** Where and how a chart is drawn. */
export interface Canvas {
  document: Document;
  width: number;
  paint: Paint;
}

export const SPACING = { lineHeight: LINE / FONT_SIZE };
export const DASHED = { strokeDasharray: "4 3" };
/** For the shapes that carry a read-out. */
export const TARGET = { fill: "transparent" };

export const axisLook = ({ paint }: Canvas) =>
  ({
    ...SPACING,
    tickSize: 0,
    tickPadding: 7,
    labelArrow: "none",
    fill: paint("muted"),
    fontVariant: "normal",
  }) as const;

export function plotted({ document, width }: Canvas, options: Plot.PlotOptions & { height: number }): Panel {
  const markup = markupIn(Plot.plot({ document, width, ...options }));
  return { markup: `<g text-anchor="middle">${markup}</g>`, height: options.height };
}

/** The scale of the values, with its axis and its grid. Plot does not fit margins to labels, so it also gives their width. */
export function valueScale(figure: Figure, values: number[], mostTicks: number, { paint }: Canvas) {
  const span = domainOf(figure, values);
  const ticks = tickCountOf(figure, values, span, mostTicks);
  const scale: Plot.ScaleOptions = figure.isLog
    ? { type: "log", domain: span }
    : { type: "linear", domain: span, nice: ticks };
  const [low, high] = [...Plot.scale({ x: scale }).domain!] as [number, number];
  const tickFormat = (value: number) => sayTick(value, figure.unit);
  const inner = figure.isLog
    ? []
    : [high - roundStep((high - low) / ticks / 2), low + roundStep((high - low) / ticks / 2)];
  return {
    scale,
    axis: { ticks, tickFormat },
    grid: { ticks, stroke: paint("grid"), strokeOpacity: 1 },
    labelWidth: widest([low, high, ...inner].map(tickFormat)),
  };
}

/** The bottom axis, and the margin that it needs. Its label is wrapped to stay inside the chart. */
export function bottomAxis(
  canvas: Canvas,
  text: string,
  [left, right]: number[],
  ticks: Plot.AxisXOptions,
  tickLines = 1,
) {
  const label = wrap(text, canvas.width - Math.abs(left! - right!), 3);
  const marginBottom = 14 + (tickLines + label.length) * LINE;
  const labelling = { label: label.join("\n") || null, labelAnchor: "center", labelOffset: marginBottom - 4 } as const;
  return { marginBottom, mark: Plot.axisX({ ...axisLook(canvas), ...ticks, ...labelling }) };
}

export const namedTicks = ({ ticks, linesOf }: Names): Plot.AxisXOptions => ({
  ticks,
  tickFormat: (x: string) => linesOf(x).join("\n"),
});

/** What is measured, over the upright axis, and the margin that it needs. */
export function topLabel({ width }: Canvas, text: string, marginLeft: number) {
  const lines = wrap(text, width - 4, 3);
  return {
    marginTop: lines.length * LINE + 14,
    label: lines.join("\n") || null,
    labelAnchor: "top",
    labelOffset: marginLeft - 1,
  } as const;
}
