import * as Plot from "@observablehq/plot";
import type { Drawable } from "../drawable.js";
import { xsOf } from "../figure.js";
import { hasRoomInCells, mapHeightFor, sayCell } from "../layout/cells.js";
import { namesAcross } from "../layout/names.js";
import { gap, type Panel, paragraph, stacked } from "../layout/sheet.js";
import { LINE, textWidth, widest, wrap } from "../layout/text.js";
import { sayPoint, sayTick, sayX } from "../numbers.js";
import { shadesOf } from "../scales.js";
import { axisLook, bottomAxis, type Canvas, namedTicks, plotted, topLabel } from "./axes.js";
import { markupIn } from "./markup.js";

const RAMP_HEIGHT = 34;

/** Plot's own legend for the shades. */
function rampOf(color: Plot.ScaleOptions, labels: string[], { document, width: room, paint }: Canvas): Panel {
  if (labels.length === 0) return gap(4);
  const width = Math.min(room, (labels.length + 1) * Math.max(40, widest(labels) + 8));
  const every = Math.ceil(((widest(labels) + 6) * (labels.length + 1)) / width);
  const tickFormat = (_: unknown, index: number) => (index % every === every >> 1 ? labels[index] : "");
  const ramp = Plot.legend({
    document,
    color,
    width,
    height: 30,
    marginTop: 3,
    marginBottom: 18,
    tickSize: 0,
    tickFormat,
  } as Plot.LegendScales);
  return { markup: `<g color="${paint("muted")}">${markupIn(ramp)}</g>`, height: RAMP_HEIGHT };
}

export function drawHeat(figure: Drawable, canvas: Canvas): Panel {
  const [{ series, unit, seriesLabel = "", xLabel }, { width, paint }] = [figure, canvas];
  const [xs, shades, height] = [xsOf(figure), shadesOf(figure), mapHeightFor(figure, width)];
  const nameOf = (label: string) => wrap(label, width * 0.45, 1).join("");
  const labels = series.map(({ label }) => label);
  const marginLeft = Math.max(12, widest(labels.map(nameOf))) + 9;
  const marginRight = Math.max(2, Math.min(16, textWidth(sayX(xs.at(-1) ?? "")) / 2));
  const across = width - marginLeft - marginRight;
  const names = namesAcross(xs, across);
  const { marginBottom, mark: axisX } = bottomAxis(
    canvas,
    xLabel,
    [marginLeft, marginRight],
    namedTicks(names),
    names.lines,
  );
  const { marginTop, ...labelling } = topLabel(canvas, seriesLabel, marginLeft);
  const cells = series
    .flatMap(({ label, points }) => points.map((point) => ({ ...point, label })))
    .filter(({ value }) => value !== null && (value !== 0 || !shades.hidesZero));
  type Cell = (typeof cells)[0];
  // A sum that falls a hair short of a threshold belongs above it.
  const shade = ({ value }: Cell) => value! + 1e-12 * Math.abs(value!);
  const color: Plot.ScaleOptions = { type: "threshold", domain: shades.thresholds, range: shades.colors.map(paint) };
  const title = (cell: Cell) =>
    `${xLabel}: ${sayX(cell.x)}\n${seriesLabel && `${seriesLabel}: `}${cell.label}\n${sayPoint(cell, unit, true)}`;
  const texts = hasRoomInCells(figure, shades, across, height) ? cells : [];
  const written = (isDark: boolean) =>
    Plot.text(
      texts.filter((cell) => shade(cell) >= shades.darkFrom === isDark),
      {
        x: "x",
        y: "label",
        text: (cell: Cell) => sayCell(cell, figure, shades),
        fill: paint(isDark ? "paper" : "ink"),
      },
    );
  const ticks = labels.filter((_, at) => at % Math.ceil((LINE * series.length) / height) === 0);
  const chart = plotted(canvas, {
    height: marginTop - 6 + height + marginBottom,
    marginLeft,
    marginRight,
    marginTop: marginTop - 6,
    marginBottom,
    x: { type: "band", domain: xs, padding: 0, round: false },
    y: { type: "band", domain: labels.toReversed(), padding: 0, round: false },
    color,
    marks: [
      axisX,
      Plot.axisY({ ...axisLook(canvas), ...labelling, ticks, tickFormat: nameOf }),
      Plot.cell(cells, {
        x: "x",
        y: "label",
        fill: shade,
        title,
        inset: Math.min(across / xs.length, height / series.length) > 8 ? 0.5 : 0,
      }),
      written(false),
      written(true),
    ],
  });
  const ramp = rampOf(
    color,
    shades.thresholds.map((threshold) => sayTick(threshold, unit)),
    canvas,
  );
  return stacked([paragraph(figure.valueLabel, width, paint, 3), ramp, chart]);
}
