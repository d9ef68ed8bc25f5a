import { createRequire } from "node:module";
import { altText } from "../figures/alt-text.js";
import type { Figure } from "../figures/figure.js";
import { layOut } from "../figures/layout/lay-out.js";
import { figureTable } from "../figures/numbers.js";
import { THEMES } from "../figures/palette.js";
import { figureAsVegaLite, type SpecOptions } from "../figures/vega-lite.js";
import { refuse } from "../language/diagnostic.js";
import { escapeHtml } from "../text/escape.js";
import { tableAsHtml } from "../output/table.js";
import { needWhole } from "../answer/options.js";
import type { Stamp } from "./stamp.js";
import { checkDestinations, writeFiles, type WriteOptions } from "./write.js";

export interface ChartOptions extends SpecOptions, WriteOptions {
  /** In place of the figure's own. */
  title?: string | undefined;
}

const FORMATS = ["svg", "png", "vl.json", "html"] as const;
type Format = (typeof FORMATS)[number];
const STAMPS: Record<Format, Stamp> = { svg: "markup", png: "png", "vl.json": "vega-lite", html: "markup" };
const PIXELS = { leastWidth: 320, leastHeight: 200, most: 4_000 };
const FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"];
const BEYOND_OUR_FONT = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;

/** Refuses a chart that could not be written, so that a caller can find out before a long run. Gives its format. */
export function checkChart(path: string, options: ChartOptions = {}): Format {
  const { width, height, theme } = options;
  needWhole("width", width, PIXELS.leastWidth, PIXELS.most);
  needWhole("height", height, PIXELS.leastHeight, PIXELS.most);
  if (theme !== undefined && !THEMES.includes(theme)) refuse(`The theme must be ${THEMES.join(" or ")}, not ${theme}.`);
  const format =
    FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`)) ??
    refuse(`Cannot tell what kind of chart ${path} should be.`, undefined, "End it in .svg, .png, .vl.json or .html.");
  checkDestinations([{ path, kind: STAMPS[format] }], options);
  return format;
}

/** Writes the figure whole, as the path's ending says: `.svg`, `.png`, `.vl.json` or `.html`. */
export async function writeChart(given: Figure, path: string, options: ChartOptions = {}): Promise<void> {
  const format = checkChart(path, options);
  const content = await contentOf({ ...given, title: options.title ?? given.title }, format, options);
  await writeFiles([{ path, kind: STAMPS[format], content }], options);
}

async function contentOf(figure: Figure, format: Format, options: ChartOptions): Promise<string | Buffer> {
  const { width, height } = layOut(figure, { ...options, standsAlone: true });
  if (height > (options.height ?? height))
    refuse(`This chart needs a height of at least ${height}.`, undefined, "Leave the height out to let it choose.");
  const spec = figureAsVegaLite(figure, options);
  if (format === "vl.json") return `${JSON.stringify(spec, null, 2)}\n`;

  const [{ compile }, { parse, View }] = await Promise.all([import("vega-lite"), import("vega")]);
  const drawn = await new View(parse(compile(spec).spec), { renderer: "none" }).toSVG();
  const alt = escapeHtml(altText(figure));
  const svg = drawn.replace("<svg ", () => `<svg role="img" aria-label="${alt}" `);
  if (format === "svg") return `${svg}\n`;
  const png = await pngOf(svg);
  if (format === "png") return png;

  // Many blog hosts strip scripts, styles and inline SVG, so this needs none of them.
  const image = `<img alt="${alt}" width="${width}" style="max-width:100%" src="data:image/png;base64,${png.toString("base64")}">`;
  const caption = escapeHtml([`${figure.title}.`, figure.subtitle && `${figure.subtitle}.`, figure.note].join(" "));
  const html = `<figure>\n${image}\n<figcaption>${caption}</figcaption>\n</figure>\n${tableAsHtml(figureTable(figure))}\n`;
  // A fragment cannot declare its encoding.
  return html.replace(/\P{ASCII}/gu, (letter) => `&#${letter.codePointAt(0)};`);
}

/** At twice the size. The machine's own fonts are used only for scripts that ours may lack. */
async function pngOf(svg: string): Promise<Buffer> {
  const { Resvg } = await import("@resvg/resvg-js");
  const fontFiles = FONTS.map((file) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${file}`));
  const font = { fontFiles, defaultFontFamily: "DejaVu Sans", loadSystemFonts: BEYOND_OUR_FONT.test(svg) };
  return new Resvg(svg, { font, fitTo: { mode: "zoom", value: 2 } }).render().asPng();
}
