import * as Plot from "@observablehq/plot";
import type { ColoredSeries, Drawable } from "../drawable.js";
import { hasInterval, type Point, xsOf } from "../figure.js";
import { dodged, type EndLabel, endLabelsOf, isStacked, LEADER, plotHeightFor } from "../layout/end-labels.js";
import { namesAcross } from "../layout/names.js";
import { type Key, legend, type Panel, stacked } from "../layout/sheet.js";
import { LINE, textWidth, widest } from "../layout/text.js";
import { readOutsOf, sayX } from "../numbers.js";
import { type Paint, seriesColor } from "../palette.js";
import { isAlongScale, valuesOf } from "../scales.js";
import {
  axisLook,
  bottomAxis,
  type Canvas,
  DASHED,
  namedTicks,
  plotted,
  SPACING,
  TARGET,
  topLabel,
  valueScale,
} from "./axes.js";

// Lines and columns: values up the side, and `x` along the bottom.

const BAND_OPACITY = 0.21;
const MOST = { dots: 25, targets: 120, columnWidth: 80 };
const SPAN = { x: "x", y1: "low", y2: "high" };

function lineMarks(
  { points: given, bands, rolled = [], isPinned, color }: ColoredSeries,
  figure: Drawable,
  paint: Paint,
): Plot.Markish[] {
  const [stroke, isScale, xs] = [paint(seriesColor(color)), isAlongScale(figure), xsOf(figure)];
  const points = given.toSorted((a, b) => (isScale ? Number(a.x) - Number(b.x) : xs.indexOf(a.x) - xs.indexOf(b.x)));
  const shade = (some: object[]) => Plot.areaY(some, { ...SPAN, fill: stroke, opacity: BAND_OPACITY });
  const isShaded = isScale && !bands;
  const hollow = { fill: paint("paper"), stroke, strokeWidth: 1.5 };
  const dots = { x: "x", y: "value", r: isScale ? 2.5 : 4, ...(isPinned ? hollow : { fill: stroke }) };
  return [
    ...(bands ?? []).map((band) => shade(band.points)),
    isShaded && points.some(hasInterval) ? shade(points) : null,
    Plot.line(points, {
      x: "x",
      y: "value",
      stroke,
      strokeWidth: isScale ? 2.25 : 1,
      strokeLinecap: "butt",
      ...(isPinned && DASHED),
    }),
    Plot.ruleX([...rolled, ...(isShaded ? [] : points)].filter(hasInterval), { ...SPAN, stroke, strokeWidth: 1.25 }),
    rolled.length > 0
      ? Plot.dot(rolled, { ...dots, r: 3, ...hollow })
      : points.length <= MOST.dots
        ? Plot.dot(points, dots)
        : null,
  ];
}

function columnMarks(figure: Drawable, slot: number, paint: Paint): Plot.Markish[] {
  const rowsOf = (isPinned: boolean) =>
    figure.series
      .filter((one) => !!one.isPinned === isPinned)
      .flatMap(({ points, color }) => points.map((point) => ({ ...point, fill: paint(seriesColor(color)) })));
  const inset = slot < 4 ? 0 : Math.max(0.06 * slot, (slot - MOST.columnWidth) / 2);
  const place = { x: "x", y: "value", insetLeft: inset, insetRight: inset };
  return [
    Plot.barY(
      rowsOf(false).filter(({ value }) => value),
      { ...place, fill: "fill" },
    ),
    Plot.tickY(rowsOf(true), Plot.stackY2({ ...place, stroke: paint("ink"), strokeWidth: 1.5, ...DASHED })),
    Plot.ruleX(isStacked(figure) ? [] : rowsOf(false).filter(hasInterval), { ...SPAN, stroke: paint("ink") }),
  ];
}

/** What the legend explains. Series that are named at their ends need no key. */
function keysOf(figure: Drawable, areNamed: boolean): Key[] {
  const { kind, series, guide } = figure;
  const own = series.map(({ label, color, isPinned }): Key => ({
    label,
    mark: kind === "lines" ? "line" : "square",
    color: seriesColor(color),
    isDashed: !!isPinned,
  }));
  if (kind !== "lines")
    return [
      ...(areNamed || !isStacked(figure) ? [] : own.filter(({ isDashed }) => !isDashed)),
      ...(series.some(({ isPinned }) => isPinned)
        ? [{ label: "Pinned", mark: "line", color: "ink", isDashed: true } as const]
        : []),
    ];
  const { bands = [], rolled } = series[0] ?? {};
  const color = series.length === 1 ? own[0]!.color : "muted";
  const keys = (series.length === 1 ? bands.length > 0 || rolled : !areNamed) ? own : [];
  for (const [index, { label }] of bands.entries())
    keys.push({ label, mark: "square", color: own[0]!.color, opacity: 1 - (1 - BAND_OPACITY) ** (index + 1) });
  if (series.some((one) => !one.bands && one.points.some(hasInterval)))
    keys.push({ label: "95% interval", mark: "square", color, opacity: BAND_OPACITY });
  if (series.some((one) => one.rolled))
    keys.push({ label: "Simulated, with 95% interval", mark: "dot", color, isHollow: true });
  return guide ? [...keys, { label: guide.label, mark: "line", color: "muted", isDashed: true }] : keys;
}

function labelMarks(
  labels: EndLabel[],
  scale: Plot.ScaleOptions,
  [top, bottom]: number[],
  left: number,
  paint: Paint,
): Plot.Markish[] {
  const y = Plot.scale({ y: { ...scale, range: [bottom!, top!] } });
  const placed = dodged(labels, (value) => y.apply(value) as number, top!, bottom!);
  const pixels = (value: (label: (typeof placed)[0]) => number) => ({ value, scale: null });
  const leader = {
    x1: pixels(() => left + 2),
    x2: pixels(() => left + LEADER - 2),
    y1: pixels(({ at }) => at),
    y2: pixels((label) => label.top + LINE / 2),
  };
  const place = {
    x: pixels(() => left + LEADER + 2),
    y: pixels((label) => label.top + 2),
    textAnchor: "start",
    lineAnchor: "top",
  } as const;
  return [
    Plot.link(placed, { ...leader, stroke: ({ color }: EndLabel) => paint(seriesColor(color)), strokeWidth: 1.5 }),
    Plot.text(placed, { ...place, ...SPACING, text: ({ lines }: EndLabel) => lines.join("\n"), fill: paint("ink") }),
  ];
}

/** A strip for each `x`, which reads its numbers out. */
function targetsOf(figure: Drawable): Plot.Markish {
  const [all, title] = [xsOf(figure), readOutsOf(figure)];
  if (!isAlongScale(figure)) return Plot.cell(all, { x: Plot.identity, title, ...TARGET });
  const xs = all.filter((_, index) => index % Math.ceil(all.length / MOST.targets) === 0) as number[];
  const halfway = (step: number) => (x: number, index: number) => (x + (xs[index + step] ?? x)) / 2;
  return Plot.rect(xs, { x1: halfway(-1), x2: halfway(1), title, ...TARGET });
}

function stackTops({ series }: Drawable): number[] {
  const tops = new Map<string, number>();
  for (const { points, isPinned } of series)
    for (const { x, value } of points) tops.set(`${isPinned} ${x}`, (tops.get(`${isPinned} ${x}`) ?? 0) + (value ?? 0));
  return [...tops.values()];
}

export function drawUpright(figure: Drawable, canvas: Canvas): Panel {
  const [{ kind, guide }, { width, paint }] = [figure, canvas];
  const [xs, isScale, height] = [xsOf(figure), isAlongScale(figure), plotHeightFor(width)];
  const y = valueScale(
    figure,
    kind === "shares" ? [1] : [...valuesOf(figure), ...(kind === "lines" ? [] : stackTops(figure))],
    5,
    canvas,
  );
  const labels = endLabelsOf(figure, width, height);
  const marginLeft = y.labelWidth + 9;
  const labelRoom = labels.length > 0 ? widest(labels.flatMap(({ lines }) => lines)) + LEADER + 4 : 0;
  const marginRight = Math.max(2, Math.min(40, textWidth(sayX(xs.at(-1) ?? "")) / 2), labelRoom);
  const across = width - marginLeft - marginRight;
  const names = namesAcross(xs, across);
  const [first, last] = [Number(xs[0]), Number(xs.at(-1))];
  const roomFor = Math.floor(across / (widest([first, last].map(sayX)) + (xs.every(Number.isInteger) ? 26 : 40)));
  const ticks = isScale
    ? { ticks: xs.every(Number.isInteger) ? Math.min(roomFor, last - first) : roomFor, tickFormat: sayX }
    : namedTicks(names);
  const { marginBottom, mark: axisX } = bottomAxis(
    canvas,
    figure.xLabel,
    [marginLeft, marginRight],
    ticks,
    isScale ? 1 : names.lines,
  );
  const { marginTop, ...labelling } = topLabel(canvas, figure.valueLabel, marginLeft);
  const isInside = (at: Point["x"]) => (isScale ? Number(at) >= first && Number(at) <= last : xs.includes(at));
  const chart = plotted(canvas, {
    height: marginTop + height + marginBottom,
    marginLeft,
    marginRight,
    marginTop,
    marginBottom,
    x: isScale
      ? { type: "linear", domain: [first, last], inset: 6 }
      : { type: "band", domain: xs, padding: 0, round: false },
    y: y.scale,
    color: { type: "identity" },
    marks: [
      Plot.gridY(y.grid),
      axisX,
      Plot.axisY({ ...axisLook(canvas), ...y.axis, ...labelling }),
      Plot.ruleY(figure.isLog ? [] : [0], { stroke: paint("muted") }),
      Plot.ruleX(kind === "lines" && guide && isInside(guide.at) ? [guide.at] : [], {
        stroke: paint("muted"),
        ...DASHED,
      }),
      // The first line matters most, so it is drawn last.
      kind === "lines"
        ? figure.series.toReversed().map((one) => lineMarks(one, figure, paint))
        : columnMarks(figure, across / xs.length, paint),
      // Plot moves every mark to the middle of a band.
      labelMarks(
        labels,
        y.scale,
        [marginTop, marginTop + height],
        width - marginRight - (isScale ? 0 : across / xs.length / 2),
        paint,
      ),
      targetsOf(figure),
    ],
  });
  return stacked([legend(keysOf(figure, labels.length > 0), width, paint), chart]);
}
