import { escapeHtml } from "../../text/escape.js";
import { altText } from "../alt-text.js";
import { captionOf } from "../drawable.js";
import type { Figure } from "../figure.js";
import type { Color, Paint } from "../palette.js";
import { FONT_SIZE, LINE, TITLE, widest, wrap } from "./text.js";

// What goes around a chart in one SVG. Plot sets titles and legends in HTML, and Vega-Lite has no place for a note.

export interface Key {
  label: string;
  mark: "line" | "square" | "dot";
  color: Color;
  opacity?: number;
  isDashed?: boolean;
  isHollow?: boolean;
}

/** Some SVG elements, and how far down they reach. */
export interface Panel {
  markup: string;
  height: number;
}

export const EDGE = 16;
const SWATCH = 22;
const FONT = "system-ui, 'DejaVu Sans', sans-serif";

function textAt(lines: string[], x: number, y: number, look: string, lineHeight = LINE): string {
  const each = lines.map(
    (line, index) => `<text x="${x}" y="${y + (index + 0.78) * lineHeight}">${escapeHtml(line)}</text>`,
  );
  return lines.length > 0 ? `<g text-anchor="start" ${look}>${each.join("")}</g>` : "";
}

export function paragraph(text: string, width: number, paint: Paint, most?: number): Panel {
  const lines = wrap(text, width, most);
  return { markup: textAt(lines, 0, 0, `fill="${paint("muted")}"`), height: lines.length * LINE };
}

export const gap = (height: number): Panel => ({ markup: "", height });

export function stacked(panels: Panel[]): Panel {
  let height = 0;
  const moved = panels.map((panel) => {
    const top = (height += panel.height) - panel.height;
    return panel.markup && top > 0 ? `<g transform="translate(0,${top})">${panel.markup}</g>` : panel.markup;
  });
  return { markup: moved.join(""), height };
}

function swatchAt({ mark, color, opacity = 1, isDashed, isHollow }: Key, x: number, y: number, paint: Paint): string {
  const fill = `fill="${paint(isHollow ? "paper" : color)}" opacity="${opacity}"`;
  if (mark === "square") return `<rect x="${x + 4}" y="${y - 6}" width="12" height="12" ${fill}/>`;
  if (mark === "dot")
    return `<circle cx="${x + 11}" cy="${y}" r="3.5" ${fill} stroke="${paint(color)}" stroke-width="1.5"/>`;
  return `<path d="M${x},${y}h16" stroke="${paint(color)}" stroke-width="2.5"${isDashed ? ' stroke-dasharray="4 3"' : ""}/>`;
}

/** The keys flow like words. */
export function legend(keys: Key[], width: number, paint: Paint): Panel {
  let [x, y, tallest] = [0, 0, 0];
  const each = keys.map((key) => {
    const lines = wrap(key.label, width - SWATCH, 3);
    if (x > 0 && x + SWATCH + widest(lines) > width) [x, y, tallest] = [0, y + tallest, 0];
    const markup = swatchAt(key, x, y + 7, paint) + textAt(lines, x + SWATCH, y, `fill="${paint("ink")}"`);
    x += SWATCH + widest(lines) + 12;
    tallest = Math.max(tallest, lines.length * LINE + 4);
    return markup;
  });
  return { markup: each.join(""), height: keys.length > 0 ? y + tallest + 4 : 0 };
}

function svgOf(figure: Figure, { markup, height }: Panel, width: number, attributes: string): string {
  const size = `width="${width}" height="${Math.round(height)}" viewBox="0 0 ${width} ${Math.round(height)}"`;
  return `<svg ${size} role="img" aria-label="${escapeHtml(altText(figure))}" font-size="${FONT_SIZE}" ${attributes}>${markup}</svg>`;
}

/** A chart for a page that has its title and its note. */
export const bareSvg = (figure: Figure, chart: Panel, width: number): string =>
  svgOf(figure, chart, width, 'class="chart"');

/** The chart under its title and over its note. It is `2 * EDGE` narrower than the picture. */
export function framed(figure: Figure, chart: Panel, width: number, paint: Paint): Panel {
  const inner = width - 2 * EDGE;
  const lines = wrap(figure.title, inner, 4, TITLE.size * TITLE.bold);
  const look = `fill="${paint("ink")}" font-size="${TITLE.size}" font-weight="bold"`;
  const title = { markup: textAt(lines, 0, 0, look, TITLE.line), height: lines.length * TITLE.line };
  const [subtitle, note] = [
    paragraph(figure.subtitle ?? "", inner, paint, 4),
    paragraph(captionOf(figure), inner, paint),
  ];
  return stacked([gap(EDGE), title, subtitle, gap(12), chart, gap(10), note, gap(EDGE)]);
}

/** A picture that stands alone, from what `framed` gives. */
export function wholeSvg(figure: Figure, { markup, height }: Panel, width: number, paint: Paint): string {
  const whole = `<rect width="100%" height="100%" fill="${paint("paper")}"/><g transform="translate(${EDGE},0)">${markup}</g>`;
  return svgOf(figure, { markup: whole, height }, width, `xmlns="http://www.w3.org/2000/svg" font-family="${FONT}"`);
}
