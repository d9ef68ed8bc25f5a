import { tableAsHtml } from "../output/table.js";
import { escapeHtml } from "../text/escape.js";
import { altText } from "./alt-text.js";
import { captionOf } from "./drawable.js";
import type { Figure } from "./figure.js";
import { figureTables } from "./numbers.js";

/** As many as fit across a phone, in a blog's type. */
const LETTERS = 38;

/** HTML for a blog, around the picture at `source`. Many hosts strip scripts, styles and SVG, so it fits its column without them. */
export function fragmentOf(figure: Figure, source: string, width: number): string {
  const image = `<img alt="${escapeHtml(altText(figure))}" width="100%" style="max-width:${width}px" src="${escapeHtml(source)}">`;
  const sentences = [figure.title, figure.subtitle].filter(Boolean).map((text) => text!.replace(/(?<![.!?])$/, "."));
  const caption = escapeHtml([...sentences, captionOf(figure)].join(" "));
  const tables = figureTables(figure, LETTERS).map((table) => tableAsHtml(table));
  const html = `<figure style="margin:1em 0">\n${image}\n<figcaption>${caption}</figcaption>\n</figure>\n<div style="overflow-x:auto">\n${tables.join("\n")}\n</div>\n`;
  // A fragment cannot declare its encoding.
  return html.replace(/\P{ASCII}/gu, (letter) => `&#${letter.codePointAt(0)};`);
}
