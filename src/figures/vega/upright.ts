import { hasInterval, xsOf } from "../figure.js";
import { endLabelsOf, isStacked, labelRoomFor, LEADER, plotHeightFor } from "../layout/end-labels.js";
import { LINE, widest } from "../layout/text.js";
import { sayTick, sayX } from "../numbers.js";
import { domainOf, isAlongScale, roundStep, valuesOf } from "../scales.js";
import {
  bandEncoding,
  type Body,
  colorEncoding,
  constantField,
  type Context,
  guideLayer,
  levelTitle,
  titleOf,
  tooltipOf,
  valueEncoding,
  wrapping,
} from "./encodings.js";

const MOST_DOTS = 25;
const spanOf = (prefix: string) => ({
  y: { field: `${prefix}low`, type: "quantitative" },
  y2: { field: `${prefix}high` },
});

function lineLayers(context: Context, color: object): object[] {
  const { figure, table, paint } = context;
  const { series, guide } = figure;
  const bands = series[0]?.bands ?? [];
  const isRolled = series.some(({ rolled }) => rolled);
  const isShaded = isAlongScale(figure) && bands.length === 0;
  const hasBounds = series.some(({ points }) => points.some(hasInterval));
  const shades = [
    ...bands.map(({ label }, index) => [label, `${table.bands[index]}_`] as const),
    ...(isShaded && hasBounds ? [["95% interval", ""] as const] : []),
  ];
  const key = {
    symbolType: "square",
    symbolFillColor: "value" in color ? color.value : paint("muted"),
    symbolStrokeWidth: 0,
    orient: "bottom",
    offset: 8,
  };
  const opacity = {
    field: "range",
    type: "ordinal",
    sort: null,
    title: null,
    scale: { type: "ordinal", range: shades.map((_, index) => 0.2 + 0.1 * index) },
    legend: key,
  };
  const tooltip = tooltipOf(context);
  const hasDots = !isRolled && series.every(({ points }) => points.length <= MOST_DOTS);
  const hollow = { type: "point", size: 36, filled: false, fill: paint("paper"), opacity: 1, strokeWidth: 1.5 };
  return [
    ...(guide ? [guideLayer(context, guide)] : []),
    ...shades.map(([label, prefix]) => ({
      transform: [constantField("range", label)],
      mark: "area",
      encoding: { ...spanOf(prefix), opacity },
    })),
    { mark: { type: "line", strokeWidth: 2.25, invalid: "break-paths-filter-domains" } },
    ...(hasBounds && !isShaded ? [{ mark: "rule", encoding: spanOf("") }] : []),
    { mark: { type: "circle", size: hasDots ? 26 : 80, opacity: hasDots ? 1 : 0 }, encoding: { tooltip } },
    ...(isRolled
      ? [
          { mark: "rule", encoding: spanOf("simulated_") },
          { mark: hollow, encoding: { y: { field: "simulated", type: "quantitative" } } },
        ]
      : []),
  ];
}

function columnLayers(context: Context): object[] {
  const { figure, paint } = context;
  const hasBounds = !isStacked(figure) && figure.series.some(({ points }) => points.some(hasInterval));
  return [
    { mark: "bar", encoding: { order: { field: "order" }, tooltip: tooltipOf(context) } },
    ...(hasBounds ? [{ mark: "rule", encoding: { ...spanOf(""), color: { value: paint("ink") } } }] : []),
  ];
}

/** The last values, beside the plot. Each is pushed down past those above it, and then up into the plot, by a running maximum. */
function endLayer({ figure, table, paint }: Context, text: string): object {
  const last = isAlongScale(figure)
    ? { joinaggregate: [{ op: "max", field: table.x, as: "last" }] }
    : { window: [{ op: "last_value", field: table.x, as: "last" }], frame: [null, null] };
  const isLine = figure.kind === "lines";
  const downwards = {
    sort: [{ field: "at" }, { field: "order", order: isLine ? "ascending" : "descending" }],
    ignorePeers: true,
  };
  const pixels = (field: string) => ({ field, type: "quantitative", scale: null, axis: null });
  const beside = (offset: number) => ({ value: { expr: `width + ${offset}` } });
  return {
    transform: [
      last,
      { filter: `datum.${table.x} == datum.last && isValid(datum.${table.value})` },
      ...(isLine ? [] : [{ stack: table.value, groupby: [], sort: [{ field: "order" }], as: ["from", "to"] }]),
      { calculate: `scale('y', ${isLine ? `datum.${table.value}` : "(datum.from + datum.to) / 2"})`, as: "at" },
      ...(text ? [{ calculate: text, as: "label" }] : []),
      { calculate: `${LINE} * (isArray(datum.label) ? length(datum.label) : 1) + 2`, as: "size" },
      { window: [{ op: "sum", field: "size", as: "above" }], ...downwards },
      { calculate: "datum.at - datum.above + datum.size", as: "floor" },
      { window: [{ op: "max", field: "floor", as: "floor" }], ...downwards },
      { joinaggregate: [{ op: "sum", field: "size", as: "total" }] },
      { calculate: `min(datum.floor, height + ${LINE} - datum.total) + datum.above - datum.size`, as: "top" },
    ],
    layer: [
      {
        mark: { type: "rule", strokeWidth: 1.5 },
        encoding: { x: beside(2), x2: beside(LEADER - 2), y: pixels("at"), y2: { field: "top" } },
      },
      {
        mark: { type: "text", align: "left" },
        encoding: { x: beside(LEADER + 2), y: pixels("top"), text: { field: "label" }, color: { value: paint("ink") } },
      },
    ],
  };
}

/** Lines and columns. */
export function uprightBody(context: Context): Body {
  const { figure, table, width, isFixed } = context;
  const [xs, natural] = [xsOf(figure), plotHeightFor(width)];
  const height = context.height ?? natural;
  const named = isFixed && table.series ? endLabelsOf(figure, width, height) : [];
  const isLabelled = (figure.kind === "lines" || isStacked(figure)) && figure.series.length * LINE <= height;
  const names = named.map(({ lines }) => lines.join(" "));
  const text =
    named.length > 0 ? wrapping(names, labelRoomFor(width)).of(`datum.${table.series} + ': ' + datum.label`) : "";
  const [low, high] = domainOf(figure, valuesOf(figure));
  const step = figure.isLog ? high : roundStep((high - low) / 5);
  const indent =
    7 +
    widest(
      [figure.isLog ? low : step * Math.floor(low / step), step * Math.ceil(high / step), step].map((one) =>
        sayTick(figure.kind === "shares" ? 1 : one, figure.unit),
      ),
    );
  const margins = indent + (named.length > 0 ? labelRoomFor(width) + LEADER : isLabelled ? 60 : 10);
  const color = colorEncoding(context, indent, named.length === 0);
  const y = valueEncoding(context, height < 150 ? 2 : 5);
  const along = {
    field: table.x,
    type: "quantitative",
    title: titleOf(figure.xLabel, width - margins),
    scale: { nice: false, zero: false, padding: 6 },
    axis: { grid: false, ...(xs.every(Number.isInteger) && { tickMinStep: 1, format: ",d" }) },
  };
  const title = levelTitle(figure.valueLabel, isFixed ? width : Math.min(width, 330), indent);
  return {
    margins,
    legendOffset: title.legendOffset,
    height,
    heights: { natural, least: 90 },
    encoding: {
      x: isAlongScale(figure) ? along : bandEncoding(context, xs.map(sayX), width - margins),
      y: {
        ...y,
        axis: { ...y.axis, ...title.axis },
      },
      color,
    },
    layer: [
      ...(figure.kind === "lines" ? lineLayers(context, color) : columnLayers(context)),
      ...(isLabelled ? [endLayer(context, text)] : []),
    ],
  };
}
