import { createRequire } from "node:module";
import type { TopLevelSpec } from "vega-lite";
import type { Figure } from "../figures/figure.js";
import { EDGE, framed, type Panel, wholeSvg } from "../figures/layout/sheet.js";
import { textWidth } from "../figures/layout/text.js";
import { paintOf, type Theme } from "../figures/palette.js";
import { chartSpec } from "../figures/vega/spec.js";
import { refuse } from "../language/diagnostic.js";

// A figure as a picture, drawn by Vega.

const FONTS = [
  "dejavu-fonts-ttf/ttf/DejaVuSans.ttf",
  "dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf",
  "@expo-google-fonts/noto-emoji/400Regular/NotoEmoji_400Regular.ttf",
];
const BEYOND_OUR_FONTS = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;

interface Measuring {
  textMetrics: { width: (item: { fontSize?: number }, text: unknown) => number };
}

async function rendered(spec: object, width: number): Promise<Panel> {
  const [{ compile }, vega] = await Promise.all([import("vega-lite"), import("vega")]);
  const { textMetrics } = vega as unknown as Measuring;
  const { width: theirs } = textMetrics;
  // Without a canvas, Vega takes every letter to be as wide as an M.
  textMetrics.width = ({ fontSize }, text) => textWidth(String((text as string | number | undefined) ?? ""), fontSize);
  try {
    const fitted = {
      ...spec,
      width,
      padding: 0,
      background: "transparent",
      autosize: { type: "fit-x" },
      config: { ...(spec as TopLevelSpec).config, aria: false },
    };
    const svg = await new vega.View(vega.parse(compile(fitted as TopLevelSpec).spec), { renderer: "none" }).toSVG();
    const [, height, markup] = /^<svg [^>]*height="([\d.]+)"[^>]*>(.*)<\/svg>$/s.exec(svg)!;
    return { markup: markup!, height: Number(height) };
  } finally {
    textMetrics.width = theirs;
  }
}

/** The picture with its title and note, and the height of the plot in it. */
export async function pictureOf(
  figure: Figure,
  width: number,
  height: number | undefined,
  theme: Theme = "light",
): Promise<{ svg: string; plotHeight: number }> {
  const [paint, inner] = [paintOf(theme), width - 2 * EDGE];
  const draw = async (plotHeight?: number) => {
    const { spec, heights } = chartSpec(figure, { width: inner, height: plotHeight, paint, isFixed: true });
    return { ...heights, chart: await rendered(spec, inner) };
  };
  const pictured = (chart: Panel, plotHeight: number) => {
    const whole = framed(figure, chart, width, paint);
    return { svg: wholeSvg(figure, { ...whole, height: height ?? whole.height }, width, paint), plotHeight };
  };
  const { chart, natural, least } = await draw();
  if (height === undefined) return pictured(chart, natural);
  // A lower plot may need a legend in place of its labels, so what surrounds it is measured twice.
  const spareWith = (drawn: Panel) => height - framed(figure, drawn, width, paint).height;
  const first = natural + spareWith(chart);
  const plotHeight = Math.max(least, first) + spareWith((await draw(Math.max(least, first))).chart);
  if (plotHeight < least)
    refuse(
      `This chart needs a height of at least ${Math.ceil(height + least - plotHeight)}.`,
      undefined,
      "Leave the height out to let it choose.",
    );
  return pictured((await draw(plotHeight)).chart, plotHeight);
}

/** At twice the size. The machine's own fonts are used only for scripts that ours may lack. */
export async function pngOf(svg: string): Promise<Buffer> {
  const { Resvg } = await import("@resvg/resvg-js");
  const fontFiles = FONTS.map((file) => createRequire(import.meta.url).resolve(file));
  const font = { fontFiles, defaultFontFamily: "DejaVu Sans", loadSystemFonts: BEYOND_OUR_FONTS.test(svg) };
  return new Resvg(svg, { font, fitTo: { mode: "zoom", value: 2 } }).render().asPng();
}
