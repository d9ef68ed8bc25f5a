import { basename } from "node:path";
import stringify from "json-stringify-pretty-compact";
import { needWhole } from "../answer/options.js";
import type { Figure } from "../figures/figure.js";
import { fragmentOf } from "../figures/fragment.js";
import { THEMES } from "../figures/palette.js";
import { DEFAULT_WIDTH, figureAsVegaLite, type SpecOptions } from "../figures/vega/spec.js";
import { refuse } from "../language/diagnostic.js";
import { pictureOf, pngOf } from "./picture.js";
import type { Stamp } from "./stamp.js";
import { checkDestinations, type Output, writeFiles, type WriteOptions } from "./write.js";

export interface ChartOptions extends SpecOptions, WriteOptions {
  /** In place of the figure's own. */
  title?: string | undefined;
  /** Puts the values on a log scale. */
  log?: boolean | undefined;
  /** For `.html`: writes the picture beside it, as a `.png` of the same name. */
  pngFile?: boolean | undefined;
}

const FORMATS = ["svg", "png", "vl.json", "html"] as const;
type Format = (typeof FORMATS)[number];
const STAMPS: Record<Format, Stamp> = { svg: "markup", png: "png", "vl.json": "vega-lite", html: "markup" };
const PIXELS = { leastWidth: 320, leastHeight: 200, most: 4_000 };

const pngBeside = (path: string) => path.replace(/html$/i, "png");

/** Refuses a chart that could not be written, so that a caller can find out before a long run. Gives its format. */
export function checkChart(path: string, options: ChartOptions = {}): Format {
  const { width, height, theme, pngFile } = options;
  if (width !== "container") needWhole("width", width, PIXELS.leastWidth, PIXELS.most);
  needWhole("height", height, PIXELS.leastHeight, PIXELS.most);
  if (theme !== undefined && !THEMES.includes(theme)) refuse(`The theme must be ${THEMES.join(" or ")}, not ${theme}.`);
  const format =
    FORMATS.find((one) => path.toLowerCase().endsWith(`.${one}`)) ??
    refuse(`Cannot tell what kind of chart ${path} should be.`, undefined, "End it in .svg, .png, .vl.json or .html.");
  if (width === "container" && format !== "vl.json")
    refuse(
      "Only a Vega-Lite spec can follow its container.",
      undefined,
      "Give a width in pixels, or end the name in .vl.json.",
    );
  if (pngFile && format !== "html")
    refuse("Only an HTML fragment has a PNG beside it.", undefined, "End the name in .html.");
  checkDestinations(
    [{ path, kind: STAMPS[format] }, ...(pngFile ? [{ path: pngBeside(path), kind: STAMPS.png }] : [])],
    options,
  );
  return format;
}

function figureWith(figure: Figure, { title = figure.title, log }: ChartOptions): Figure {
  if (log && figure.kind === "heat") refuse("A heat map has no axis of values, so it cannot have a log scale.");
  return { ...figure, title, isLog: log ?? figure.isLog };
}

/** Writes the figure whole, as the path's ending says: `.svg`, `.png`, `.vl.json` or `.html`. */
export async function writeChart(given: Figure, path: string, options: ChartOptions = {}): Promise<void> {
  const format = checkChart(path, options);
  const figure = figureWith(given, options);
  const width = typeof options.width === "number" ? options.width : DEFAULT_WIDTH;
  const draw = () => pictureOf(figure, width, options.height, options.theme);
  const write = (content: Output["content"], ...beside: Output[]) =>
    writeFiles([{ path, kind: STAMPS[format], content }, ...beside], options);
  if (format === "vl.json") {
    const height = options.height && (await draw()).plotHeight;
    return write(`${stringify(figureAsVegaLite(figure, { ...options, height }), { maxLength: 120 })}\n`);
  }
  const { svg } = await draw();
  if (format === "svg") return write(`${svg}\n`);
  const png = await pngOf(svg);
  if (format === "png") return write(png);
  if (!options.pngFile) return write(fragmentOf(figure, `data:image/png;base64,${png.toString("base64")}`, width));
  const beside = pngBeside(path);
  return write(fragmentOf(figure, encodeURIComponent(basename(beside)), width), {
    path: beside,
    kind: STAMPS.png,
    content: png,
  });
}
