import { hasInterval, xsOf } from "../figure.js";
import { hasRoomInCells, mapHeightFor } from "../layout/cells.js";
import { LINE, widest } from "../layout/text.js";
import { sayTick, sayX } from "../numbers.js";
import { seriesColor } from "../palette.js";
import { shadesOf } from "../scales.js";
import {
  bandEncoding,
  type Body,
  colorEncoding,
  type Context,
  guideLayer,
  levelTitle,
  titleOf,
  tooltipOf,
  valueEncoding,
  wrapping,
} from "./encodings.js";

// The figures that have a row for each name.

const VALUE_ROOM = 60;

/** Bars and dots. */
export function barsBody(context: Context): Body {
  const { figure, table, paint, width } = context;
  const { series, guide } = figure;
  const names = xsOf(figure).map(sayX);
  const wrapped = wrapping(names, width * 0.42);
  const margins = Math.min(widest(names), width * 0.42) + 12 + VALUE_ROOM;
  const need = LINE * Math.max(wrapped.lines, series.length);
  const step = context.height === undefined ? need + 9 : context.height / names.length;
  const lines = wrapped.of("datum.label");
  const axis = {
    labelColor: paint("ink"),
    ...(wrapped.lines > 1 && { labelExpr: lines, labelOffset: { expr: `${-LINE / 2} * (length(${lines}) - 1)` } }),
  };
  const own = series.length === 1 && series[0]!.points.some((point) => point.color !== undefined);
  const range = series[0]?.points.map((point) => paint(seriesColor(point.color ?? series[0]!.color)));
  const color = own
    ? { field: table.x, type: "nominal", sort: null, scale: { range }, legend: null }
    : colorEncoding(context, margins - VALUE_ROOM);
  const spare = (step - series.length * LINE) / 2 / LINE;
  const row = table.series
    ? {
        yOffset: {
          field: table.series,
          sort: null,
          scale: figure.kind === "dots" ? { padding: spare + 0.5 } : { paddingOuter: spare },
        },
      }
    : {};
  const x = valueEncoding(context, width - margins < 250 ? 2 : 5);
  const mark = figure.kind === "dots" ? { type: "circle", size: 64, opacity: 1 } : { type: "bar", height: 12 };
  const reach = `max(isValid(datum.high) ? datum.high : datum.${table.value}, ${figure.kind === "dots" ? "-MAX_VALUE" : 0})`;
  const bounds = {
    mark: { type: "rule", color: paint("ink") },
    encoding: { ...row, x: { field: "low", type: "quantitative" }, x2: { field: "high" } },
  };
  return {
    margins,
    legendOffset: 8,
    height: step * names.length,
    heights: { natural: (need + 9) * names.length, least: (need + 1) * names.length },
    encoding: {
      y: { field: table.x, type: "nominal", sort: null, title: null, scale: { padding: 0 }, axis },
      x: {
        ...x,
        stack: null,
        axis: {
          ...x.axis,
          title: titleOf(figure.valueLabel, width - margins + VALUE_ROOM),
          labelOverlap: true,
          labelSeparation: 6,
        },
      },
    },
    layer: [
      { mark, encoding: { ...row, color, tooltip: tooltipOf(context) } },
      ...(series.some(({ points }) => points.some(hasInterval)) ? [bounds] : []),
      ...(guide ? [guideLayer(context, guide)] : []),
      {
        transform: [
          ...(figure.isLog ? [{ filter: `isValid(datum.${table.value})` }] : []),
          { calculate: reach, as: "at" },
        ],
        mark: { type: "text", align: "left", dx: 8, color: paint("muted") },
        // Beside a guide, values form a column, so that it runs through none of them.
        encoding: {
          ...row,
          x: guide ? { value: "width" } : { field: "at", type: "quantitative" },
          text: { field: "label" },
        },
      },
    ],
  };
}

export function heatBody(context: Context): Body {
  const { figure, table, paint, width, isFixed } = context;
  const [shades, natural] = [shadesOf(figure), mapHeightFor(figure, width)];
  const height = context.height ?? natural;
  const labels = figure.series.map(({ label }) => label);
  const margins = Math.min(widest(labels), width * 0.45) + 7;
  const value = `datum.${table.value}`;
  const ticks = shades.thresholds.map((threshold) => sayTick(threshold, figure.unit));
  const legend = {
    title: titleOf(figure.valueLabel, width - margins),
    symbolType: "square",
    symbolStrokeWidth: 0,
    columns: Math.max(1, Math.floor((width - margins) / (2 * widest(ticks) + 38))),
    ...(figure.unit === "chance" && { format: "~p" }),
  };
  const scale = { type: "threshold", domain: shades.thresholds, range: shades.colors.map(paint) };
  const color =
    ticks.length > 0
      ? { field: table.value, type: "quantitative", scale, legend }
      : { value: paint(shades.colors[0]!) };
  const rough = `${value} > 0 && ${value} < 0.01 ? '<1%' : ${value} < 1 && ${value} > 0.99 ? '>99%' : format(${value}, '.0%')`;
  const texts = {
    // The values go if the chart is made too narrow for them.
    transform: shades.isRough ? [{ calculate: rough, as: "label" }] : [],
    mark: {
      type: "text",
      ...(!isFixed && { opacity: { expr: "bandwidth('x') > 7.5 * length(datum.label) ? 1 : 0" } }),
    },
    encoding: {
      text: { field: "label" },
      color: { condition: { test: `${value} >= ${shades.darkFrom}`, value: paint("paper") }, value: paint("ink") },
    },
  };
  const title = levelTitle(figure.seriesLabel ?? "", width, margins);
  const axis = { ...title.axis, labelOverlap: true, labelLimit: Math.round(width * 0.6) };
  return {
    margins,
    legendOffset: title.legendOffset,
    height,
    heights: { natural, least: 30 },
    encoding: {
      x: {
        ...bandEncoding(context, xsOf(figure).map(sayX), width - margins),
        scale: { domain: xsOf(figure), paddingInner: 0.02 },
      },
      y: { field: table.series, type: "nominal", scale: { domain: labels.toReversed(), paddingInner: 0.04 }, axis },
    },
    layer: [
      {
        transform: [{ filter: shades.hidesZero ? `${value} > 0` : `isValid(${value})` }],
        layer: [
          // With a second channel, the legend gives each shade the same room.
          {
            mark: { type: "rect", strokeWidth: 0 },
            encoding: { fill: color, stroke: color, tooltip: tooltipOf(context) },
          },
          ...(hasRoomInCells(figure, shades, width - margins, height) ? [texts] : []),
        ],
      },
    ],
  };
}
