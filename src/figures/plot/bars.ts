import * as Plot from "@observablehq/plot";
import type { Drawable } from "../drawable.js";
import { hasInterval, type Point, xsOf } from "../figure.js";
import { type Key, legend, type Panel, stacked } from "../layout/sheet.js";
import { LINE, NARROW, widest, wrap } from "../layout/text.js";
import { readOutsOf, sayBriefly, sayX } from "../numbers.js";
import { seriesColor } from "../palette.js";
import { domainOf, valuesOf } from "../scales.js";
import { axisLook, bottomAxis, type Canvas, DASHED, plotted, TARGET, valueScale } from "./axes.js";

const THICKNESS = 12;
const GAP = 9;

/** Rows are named at their left, or above where the chart is narrow. Every value is written beside its mark. */
export function drawBars(figure: Drawable, canvas: Canvas): Panel {
  const [{ kind, series, unit, guide }, { width, paint }] = [figure, canvas];
  const xs = xsOf(figure);
  const namesAbove = width < NARROW && widest(xs.map(sayX)) > width * 0.3;
  const nameRoom = namesAbove ? width - 4 : Math.min(widest(xs.map(sayX)), width * 0.42);
  const linesOf = (x: Point["x"]) => wrap(sayX(x), nameRoom, 4);
  const nameHeight = LINE * xs.reduce((most: number, x) => Math.max(most, linesOf(x).length), 1);
  const marksHeight = LINE * series.length;
  const step = GAP + (namesAbove ? nameHeight + 2 + marksHeight : Math.max(nameHeight, marksHeight));
  /** From the middle of a row to the top of its marks. */
  const marksTop = namesAbove ? (step - GAP) / 2 - marksHeight : -marksHeight / 2;

  const values = [...valuesOf(figure), ...(guide ? [Number(guide.at)] : [])];
  const overhang = valueScale(figure, values, 5, canvas).labelWidth / 2;
  const marginLeft = namesAbove ? overhang + 2 : Math.max(overhang, nameRoom + 14);
  const valueRoom = widest(series.flatMap(({ points }) => points.map((point) => sayBriefly(point, unit)))) + 12;
  const marginRight = Math.min(Math.max(valueRoom, overhang), width - marginLeft - 40);
  const x = valueScale(
    figure,
    values,
    Math.max(1, Math.min(5, Math.floor((width - marginLeft - marginRight) / (2 * overhang + 24)) - 1)),
    canvas,
  );
  const { marginBottom, mark: axisX } = bottomAxis(canvas, figure.valueLabel, [marginLeft, marginRight], x.axis);
  const floor = figure.isLog ? domainOf(figure, values)[0] : kind === "dots" ? -Infinity : 0;

  const marks = series.map(({ points, color, isPinned }, index) => {
    const row = { y: "x", dy: marksTop + (index + 0.5) * LINE };
    const look = { fill: (point: Point) => paint(seriesColor(point.color ?? color)), opacity: isPinned ? 0.4 : 1 };
    const inset = (step - THICKNESS) / 2;
    const reach = ({ value, high }: Point) => Math.max(high ?? value ?? (figure.isLog ? floor : 0), floor);
    // Beside a guide, values form a column, so that it runs through none of them.
    const beside = guide ? ({ frameAnchor: "right", dx: 8 } as const) : { x: reach, dx: kind === "dots" ? 8 : 5 };
    return [
      kind === "dots"
        ? Plot.dot(points, { ...row, ...look, x: "value", r: 4 })
        : Plot.barX(points, { ...row, ...look, x1: 0, x2: "value", insetTop: inset, insetBottom: inset }),
      Plot.ruleY(points.filter(hasInterval), {
        ...row,
        x1: "low",
        x2: "high",
        stroke: paint("ink"),
        strokeWidth: 1.25,
      }),
      Plot.text(
        points.filter(({ value }) => value !== null || !figure.isLog),
        {
          ...row,
          ...beside,
          text: (point: Point) => sayBriefly(point, unit),
          textAnchor: "start",
          fill: paint("muted"),
        },
      ),
    ];
  });
  const upright = (at: number, look: Plot.TickXOptions) =>
    Plot.tickX(xs, {
      x: () => at,
      y: Plot.identity,
      ...look,
      ...(namesAbove && { insetTop: step / 2 + marksTop, insetBottom: GAP / 2 }),
    });
  const above = {
    textAnchor: "start",
    lineAnchor: "bottom",
    tickPadding: 0,
    dx: 2 - marginLeft,
    dy: marksTop - 4,
  } as const;
  const chart = plotted(canvas, {
    height: 2 + xs.length * step + marginBottom,
    marginLeft,
    marginRight,
    marginTop: 2,
    marginBottom,
    x: x.scale,
    y: { type: "band", domain: xs, padding: 0, round: false },
    color: { type: "identity" },
    marks: [
      namesAbove ? null : Plot.gridX(x.grid),
      axisX,
      Plot.axisY({
        ...axisLook(canvas),
        label: null,
        tickPadding: 12,
        fill: paint("ink"),
        tickFormat: (one: string) => linesOf(one).join("\n"),
        ...(namesAbove && above),
      }),
      figure.isLog ? null : upright(0, { stroke: paint("muted") }),
      marks,
      guide ? upright(Number(guide.at), { stroke: paint("ink"), ...DASHED }) : null,
      Plot.cell(xs, { y: Plot.identity, title: readOutsOf(figure), ...TARGET }),
    ],
  });
  const keys = series.map(({ label, color, isPinned }): Key => ({
    label,
    mark: kind === "dots" ? "dot" : "square",
    color: seriesColor(color),
    opacity: isPinned ? 0.4 : 1,
  }));
  const guideKeys: Key[] = guide ? [{ label: guide.label, mark: "line", color: "muted", isDashed: true }] : [];
  return stacked([legend([...(series.length > 1 ? keys : []), ...guideKeys], width, paint), chart]);
}
