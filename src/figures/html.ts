import { tableAsCsv } from "../output/csv.js";
import { type Table, tableAsHtml } from "../output/table.js";
import { escapeHtml } from "../text/escape.js";
import { captionOf } from "./drawable.js";
import type { Figure } from "./figure.js";
import { figureData, figureTables } from "./numbers.js";
import { figureAsSvg } from "./plot/svg.js";

export const WIDTHS = { wide: 720, narrow: 344 };

export interface FigureHtmlOptions {
  document: Document;
  /** To draw it once, at this width. By default it is drawn wide and narrow, and `FIGURE_CSS` shows the one that fits. */
  width?: number | undefined;
}

/** With a byte order mark, without which Excel misreads UTF-8. */
export const figureAsCsv = (figure: Figure): string => `\ufeff${tableAsCsv(figureData(figure))}\n`;

/** As many as fit across a printed page. */
const TABLE_LETTERS = 84;

const scrolling = (html: string, name: string) =>
  `<div class="scroll" tabindex="0" role="group" aria-label="${escapeHtml(name)}">${html}</div>`;

/** A table that scrolls by itself, and by keyboard, when it is wider than the page. */
export const scrollingTable = (table: Table, name: string): string => scrolling(tableAsHtml(table), name);

/** For a page with `FIGURE_CSS`: the title, the chart, its note, and its numbers as a table and as CSV. */
export function figureAsHtml(figure: Figure, { document, width }: FigureHtmlOptions): string {
  const { id, title, subtitle, finding } = figure;
  const draw = (pixels: number) => figureAsSvg(figure, { document, width: pixels });
  const charts = width
    ? draw(width)
    : `<div class="wide">${draw(WIDTHS.wide)}</div><div class="narrow">${draw(WIDTHS.narrow)}</div>`;
  const csv = encodeURIComponent(figureAsCsv(figure).replace(/\p{Cs}/gu, " ")).replaceAll("%2C", ",");
  const [heading, ...lines] = [finding, title, subtitle].filter((text) => text !== undefined).map(escapeHtml);
  const tables = figureTables(figure, TABLE_LETTERS)
    .map((table) => tableAsHtml(table))
    .join("");
  return `<figure id="${escapeHtml(id)}">
<figcaption><h3>${heading}</h3>${lines.map((line) => `<p>${line}</p>`).join("")}</figcaption>
${charts}
<div class="under"><p class="note">${escapeHtml(captionOf(figure))}</p>
<details><summary>The numbers</summary>${scrolling(tables, title)}
<a download="${escapeHtml(id)}.csv" href="data:text/csv;charset=utf-8,${csv}">Download as CSV</a></details></div>
</figure>`;
}
