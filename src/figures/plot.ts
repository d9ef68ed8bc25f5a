import * as Plot from "@observablehq/plot";
import { escapeHtml } from "../text/escape.js";
import { altText } from "./alt-text.js";
import type { Figure } from "./figure.js";
import { layOut, type Size } from "./layout/lay-out.js";
import type { Layer, Row, Scale, Scene } from "./layout/scene.js";
import { FONT_SIZE, LINE, TITLE } from "./layout/text.js";
import { type Color, colorsOf, type Theme } from "./palette.js";

export interface PlotOptions extends Size {
  /** The browser's own, or a stand-in such as linkedom's. */
  document: Document;
  /** Without one, a chart in a page takes its colours from `FIGURE_CSS`, and one that stands alone is light. */
  theme?: Theme | undefined;
}

const FONT = "system-ui, 'DejaVu Sans', sans-serif";

/** The figure as SVG, drawn by Observable Plot. */
export function figureAsSvg(figure: Figure, options: PlotOptions): string {
  const scene = layOut(figure, options);
  const { width, height, frame } = scene;
  const theme = options.theme ?? (options.standsAlone ? "light" : undefined);
  const colors = theme && colorsOf(theme);
  const paint = (color: Color) => colors?.[color] ?? `var(--${color})`;
  const axis = ({ ticks }: Scale) => ({
    ticks: ticks.map(({ at }) => at),
    tickFormat: (_: number, index: number) => ticks[index]!.lines.join("\n"),
    tickSize: 0,
    tickPadding: 7,
    lineHeight: LINE / FONT_SIZE,
    label: null,
    fill: paint("muted"),
  });
  const grid = (scale: Scale) => ({ ticks: axis(scale).ticks, stroke: paint("grid"), strokeOpacity: 1 });
  const svg = Plot.plot({
    document: options.document,
    width,
    height,
    marginLeft: frame.left,
    marginRight: width - frame.right,
    marginTop: frame.top,
    marginBottom: height - frame.bottom,
    x: { type: "linear", domain: frame.x.domain, axis: null },
    y: { type: "linear", domain: frame.y.domain, axis: null },
    marks: [
      frame.x.hasGrid ? Plot.gridX(grid(frame.x)) : null,
      frame.y.hasGrid ? Plot.gridY(grid(frame.y)) : null,
      Plot.axisX(axis(frame.x)),
      Plot.axisY(axis(frame.y)),
      ...[...headingOf(scene), ...scene.layers].map((layer) => markOf(layer, paint)),
    ],
  });
  const own = scene.heading
    ? `xmlns="http://www.w3.org/2000/svg" font-family="${FONT}"><rect width="100%" height="100%" fill="${paint("paper")}"/`
    : `class="chart"`;
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const label = `role="img" aria-label="${escapeHtml(altText(figure))}"`;
  return `<svg ${size} ${label} font-size="${FONT_SIZE}" text-anchor="middle" ${own}>${markupIn(svg)}</svg>`;
}

function headingOf({ heading }: Scene): Layer[] {
  if (!heading) return [];
  const { title, subtitle, left: x, top, bottom } = heading;
  const text = { mark: "text", inPixels: true, anchor: "start" } as const;
  return [
    { ...text, color: "ink", size: TITLE.size, isBold: true, rows: [{ x, y: top, lines: title }] },
    { ...text, color: "muted", rows: [{ x, y: bottom - subtitle.length * LINE, lines: subtitle }] },
  ];
}

function markOf(layer: Layer, paint: (color: Color) => string): Plot.Markish {
  const { rows, size, opacity = 1 } = layer;
  const color = layer.color === "none" ? "transparent" : paint(layer.color);
  const [x, y, x2, y2] = (["x", "y", "x2", "y2"] as const).map((key) => ({
    value: (row: Row) => row[key] ?? NaN,
    ...(layer.inPixels && { scale: null }),
  }));
  const stroke = { stroke: color, strokeWidth: size, strokeDasharray: layer.isDashed ? "4 3" : undefined, opacity };
  switch (layer.mark) {
    case "line":
      return Plot.line(rows, { x, y, ...stroke, strokeLinecap: "butt" });
    case "rule":
      return Plot.link(rows, { x1: x, y1: y, x2, y2, ...stroke });
    case "area":
      return Plot.area(rows, { x1: x, y1: y, y2, fill: color, opacity });
    case "rect":
      return Plot.rect(rows, { x1: x, y1: y, x2, y2, fill: color, opacity, title: rows[0]?.tip && "tip" });
    case "dot": {
      const look = layer.isHollow ? { fill: paint("paper"), stroke: color, strokeWidth: 1.5 } : { fill: color };
      return Plot.dot(rows, { x, y, r: size, opacity, ...look });
    }
    case "text":
      return Plot.text(rows, {
        x,
        y,
        text: (row: Row) => row.lines!.join("\n"),
        fill: color,
        textAnchor: layer.anchor,
        lineAnchor: "top",
        dy: 2,
        lineHeight: LINE / FONT_SIZE,
        fontSize: size,
        fontWeight: layer.isBold ? "bold" : undefined,
      });
  }
}

/**
 * Written out here so that it is the same in every DOM. Lengths are rounded, and Plot's own styles and labels go,
 * as does the half pixel by which it shifts marks on some screens.
 */
function markupIn(parent: Element): string {
  const pieces = [...parent.childNodes].map((node) => {
    if (node.nodeType !== 1) return escapeHtml(node.textContent ?? "");
    const element = node as Element;
    const tag = element.localName;
    if (tag === "style") return "";
    const attributes = [...element.attributes]
      .filter(({ name, value }) => !name.startsWith("aria-") && value !== "translate(0.5,0.5)")
      .map(({ name, value }) => {
        const short = value.replace(/-?\d+\.\d{3,}(?:e-\d+)?/g, (long) => String(Number(Number(long).toFixed(2))));
        return ` ${name}="${escapeHtml(short)}"`;
      });
    const inside = markupIn(element);
    return `<${tag}${attributes.join("")}${inside ? `>${inside}</${tag}>` : "/>"}`;
  });
  return pieces.join("");
}
