import type { Drawable } from "../drawable.js";
import { FONT_SIZE, LINE, widest, wrap } from "../layout/text.js";
import { type Paint, seriesColor } from "../palette.js";
import { domainOf, tickCountOf, valuesOf } from "../scales.js";
import type { Tidy } from "./table.js";

/** What the layers of one spec share. */
export interface Context {
  figure: Drawable;
  table: Tidy;
  paint: Paint;
  /** The picture's, in pixels. */
  width: number;
  /** The plot's, if it was asked for. */
  height: number | undefined;
  /** Whether it is drawn once, at this width. If not, an author may edit it, and it must not count on the width. */
  isFixed: boolean;
}

/** A spec's own part, by the kind of figure. */
export interface Body {
  /** Roughly how much of the width the labels take. */
  margins: number;
  height: number;
  /** The plot's height, and the least that it can have. */
  heights: { natural: number; least: number };
  /** The height of what lies between the plot and its legend. */
  legendOffset: number;
  encoding: object;
  layer: object[];
}

const LETTER_WIDTH = 0.6 * FONT_SIZE;

/** Vega does not wrap text, so an expression breaks it at spaces. Also gives the most lines that any of these take. */
export function wrapping(texts: string[], room: number): { lines: number; of: (text: string) => string } {
  const letters = Math.max(
    8,
    Math.floor(room / Math.max(LETTER_WIDTH, ...texts.map((text) => widest([text]) / Math.max(20, text.length)))),
  );
  const pattern = `(.{1,${letters}})(?: |$)|(.{${letters}})`;
  return {
    lines: texts.reduce((most, text) => Math.max(most, text.match(new RegExp(pattern, "g"))?.length ?? 1), 1),
    of: (text) => `split(trim(replace(${text}, regexp('${pattern}', 'g'), '$1$2\\n')), '\\n')`,
  };
}

export function titleOf(text: string, room: number): string | string[] | null {
  const lines = wrap(text, room, 3);
  return lines.length > 1 ? lines : (lines[0] ?? null);
}

/** An expression for a value in words. As elsewhere, a chance that is not certain never reads as 100%. */
export function labelExpression({ figure, table }: Context): string {
  const [value, isChance] = [`datum.${table.value}`, figure.unit === "chance"];
  const format = (field: string, digits: number) =>
    `format(${field}, '${isChance ? `.${digits}~p` : `,.${digits}~r`}')`;
  const known = isChance
    ? `${value} > 0 && ${value} < 1e-8 ? '<0.000001%' : ${value} < 1 && ${value} > 0.99999 ? '>99.999%' : ${value} > 0.999 ? ${format(value, 5)} : ${format(value, 3)}`
    : `abs(${value}) >= 1000 ? format(${value}, ',d') : ${format(value, 3)}`;
  return `isValid(${value}) ? (${known}) : isValid(datum.low) && isValid(datum.high) ? ${format("datum.low", 3)} + ' to ' + ${format("datum.high", 3)} : 'no answer'`;
}

export function valueEncoding({ figure, table }: Context, mostTicks: number) {
  const values = valuesOf(figure);
  const tickCount = tickCountOf(figure, values, domainOf(figure, values), mostTicks);
  const isChance = figure.unit === "chance";
  return {
    field: table.value,
    type: "quantitative",
    ...(figure.isLog
      ? { scale: { type: "log", nice: true } }
      : figure.kind === "shares"
        ? { scale: { domain: [0, 1] } }
        : { scale: { nice: tickCount } }),
    axis: { tickCount, ...(isChance && { format: figure.isLog ? "~p" : "%" }) },
  };
}

/** The series by colour. The legend has as many columns as fit. */
export function colorEncoding({ figure, table, paint, width, isFixed }: Context, indent: number, hasLegend = true) {
  const colors = figure.series.map(({ color }) => paint(seriesColor(color)));
  if (!table.series) return { value: colors[0] ?? paint("ink") };
  const labels = figure.series.map(({ label }) => label);
  const room = Math.min(width - indent, isFixed ? width : 280);
  const wrapped = wrapping(labels, room - 30);
  const columns = Math.max(1, Math.floor(room / (widest(labels) + 34)));
  const legend = { columns, ...(wrapped.lines > 1 && { labelExpr: wrapped.of("datum.label") }) };
  return {
    field: table.series,
    type: "nominal",
    sort: null,
    title: null,
    scale: { range: colors },
    legend: hasLegend ? legend : null,
  };
}

export function tooltipOf({ figure, table }: Context): object[] {
  const format = figure.unit === "chance" ? ".4~p" : ",.4~r";
  const bounds = ["low", "high"].filter((field) => table.rows.some((row) => field in row));
  return [
    ...(table.series ? [{ field: table.series, title: figure.seriesLabel ?? "Series" }] : []),
    { field: table.x, title: figure.xLabel },
    { field: "label", title: figure.valueLabel },
    ...bounds.map((field) => ({
      field,
      type: "quantitative",
      title: field === "low" ? "At least" : "At most",
      format,
    })),
  ];
}

/** Gives every row of a layer this text, for a legend to show. */
export const constantField = (as: string, text: string) => ({ calculate: JSON.stringify(text), as });

/** A dashed rule, named in the legend. */
export const guideLayer = ({ paint }: Context, { at, label }: NonNullable<Drawable["guide"]>) => ({
  transform: [{ sample: 1 }, constantField("guide", label)],
  mark: "rule",
  encoding: {
    x: { datum: at },
    y: { value: 0 },
    y2: { value: "height" },
    color: { value: paint("muted") },
    strokeDash: {
      field: "guide",
      type: "nominal",
      title: null,
      scale: { range: [[4, 3]] },
      legend: { orient: "bottom", offset: 8, symbolType: "stroke", symbolStrokeColor: paint("muted") },
    },
  },
});

/** The bottom axis, where `x` is a list. */
export function bandEncoding({ figure, table }: Context, xs: string[], across: number) {
  const wrapped = wrapping(xs, xs.length <= 12 ? across / xs.length - 6 : Infinity);
  const axis = {
    labelAngle: 0,
    labelOverlap: true,
    labelSeparation: 6,
    ...(wrapped.lines > 1 && { labelExpr: wrapped.of("datum.label") }),
  };
  const isNumeric = table.rows.every((row) => typeof row[table.x] === "number");
  return {
    field: table.x,
    type: "ordinal",
    ...(!isNumeric && { sort: null }),
    title: titleOf(figure.xLabel, across),
    axis,
  };
}

/** An upright axis's title lies level, above it. Also gives the room that it takes. */
export function levelTitle(text: string, width: number, indent: number) {
  const title = titleOf(text, width - 4);
  const height = LINE * [title ?? []].flat().length;
  const axis = {
    title,
    titleAngle: 0,
    titleAlign: "left",
    titleAnchor: "end",
    titleBaseline: "bottom",
    titleX: -indent,
    titleY: 3 - height,
  };
  return { axis, legendOffset: height + 18 };
}
