import { type Command, Option } from "commander";
import type { Figure } from "../figures/figure.js";
import { THEMES } from "../figures/palette.js";
import { refuse } from "../language/diagnostic.js";
import type { ChartOptions } from "../node/chart.js";
import { parseCount, withOptions } from "./options.js";
import { note } from "./print.js";

export type Drawing = ChartOptions & { out?: string };

const SHAPING = ["title", "width", "height", "theme", "log", "pngFile"] as const;

/** The options that every command that draws takes. */
export function withChartOptions(command: Command, what: string, isRequired = false): Command {
  const out = new Option("--out <file>", `${what}; ends in .svg, .png, .vl.json or .html`).makeOptionMandatory(
    isRequired,
  );
  return withOptions(command.addOption(out), "force")
    .option("--title <text>", "in place of the chart's own")
    .option("--width <pixels>", "default 720; a PNG has twice as many; for .vl.json, also `container`", (text) =>
      text.toLowerCase() === "container" ? "container" : parseCount(text),
    )
    .option("--height <pixels>", "by default, what suits the chart", parseCount)
    .addOption(new Option("--theme <theme>", "default light").choices(THEMES))
    .option("--log", "put the values on a log scale")
    .option("--png-file", "for .html: write the picture as a file beside it");
}

export const withCumulative = (command: Command): Command =>
  command
    .addOption(new Option("--at-least", "give the chance of each value or more").conflicts("atMost"))
    .option("--at-most", "give the chance of each value or less");

/** Checks `--out` before any work is done, and gives what draws the result. */
export async function drawerFor(options: Drawing): Promise<(make: () => Figure) => Promise<void>> {
  const { out } = options;
  if (out === undefined) {
    if (SHAPING.some((name) => options[name] !== undefined))
      refuse("These options shape a chart, and none is drawn.", undefined, "Name its file with `--out`.");
    return async () => {};
  }
  const { checkChart, writeChart } = await import("../node/chart.js");
  checkChart(out, options);
  return async (make) => {
    await writeChart(make(), out, options);
    note(`Wrote ${out}${options.pngFile ? ", and its PNG beside it" : ""}`);
  };
}
