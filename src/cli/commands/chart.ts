import { type Command, Option } from "commander";
import { THEMES } from "../../figures/palette.js";
import { type ChartOptions, figure, writeChart } from "../../index.js";
import { ASKING, type Common, example, livesOption, parseCount, SYSTEM_HELP, withOptions } from "../options.js";
import { note } from "../print.js";
import { withProgress } from "../progress.js";

export function addChart(program: Command): void {
  withOptions(program.command("chart").addOption(livesOption("lives to follow (default 10)")), ...ASKING, "force")
    .description("write one figure as SVG, PNG, a Vega-Lite spec or an HTML fragment")
    .argument("<system>", SYSTEM_HELP)
    .argument("<figure>", "a fate, mark, state, record or setting; or survival, fates, endings, marks or variants")
    .requiredOption("--out <file>", "ends in .svg, .png, .vl.json or .html")
    .option("--title <text>", "in place of the figure's own")
    .option("--width <pixels>", "default 720; a PNG has twice as many", parseCount)
    .option("--height <pixels>", "by default, what suits the figure", parseCount)
    .addOption(new Option("--theme <theme>", "default light").choices(THEMES))
    .addHelpText("after", example("bardo chart vats fates --lives 6 --out fates.png"))
    .action(async (name: string, which: string, options: Common & ChartOptions & { out: string }) => {
      (await import("../../node/chart.js")).checkChart(options.out, options);
      await writeChart(await withProgress(options, (all) => figure(name, which, all)), options.out, options);
      note(`Wrote ${options.out}`);
    });
}
