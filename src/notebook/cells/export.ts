import type { Figure } from "../../figures/figure.js";
import { figureAsCsv } from "../../figures/html.js";
import { figureAsSvg } from "../../figures/plot/svg.js";
import { download } from "../page/files.js";

export const FORMATS = ["svg", "png", "csv"] as const;

/** At twice the size, as the command line's are. */
async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** A picture holds its own title and note, in the page's present colours. */
export async function saveFigure(figure: Figure, stem: string, format: (typeof FORMATS)[number]): Promise<void> {
  const name = `${stem}-${figure.id}.${format}`;
  if (format === "csv") return download(name, figureAsCsv(figure), "text/csv");
  const theme = getComputedStyle(document.documentElement).colorScheme === "dark" ? "dark" : "light";
  const svg = figureAsSvg(figure, { document, standsAlone: true, theme });
  return format === "svg" ? download(name, `${svg}\n`, "image/svg+xml") : download(name, await pngOf(svg), "image/png");
}
