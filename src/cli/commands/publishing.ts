import { type Command, Option } from "commander";
import { THEMES } from "../../figures/palette.js";
import { type ChartOptions, figure, report, writeChart, writeSite } from "../../index.js";
import { load, pathOf } from "../../node/load.js";
import { rebuildOnSave } from "../../node/watch.js";
import { ASKING, type Common, DICE, example, livesOption, parseCount, SYSTEM_HELP, withOptions } from "../options.js";
import { note } from "../print.js";
import { withProgress } from "../progress.js";

export function addReport(program: Command): void {
  const command = program.command("report").addOption(livesOption("lives to follow (by default, the report chooses)"));
  withOptions(command, ...DICE, "method", "maxLives", "force");
  command.options.find(({ long }) => long === "--souls")!.description =
    "souls to simulate (by default, the report chooses)";
  command
    .description("write self-contained HTML pages, with an index.html")
    .argument("<system...>", SYSTEM_HELP)
    .requiredOption("--out <folder>", "where to write them")
    .option("--watch", "rebuild whenever the rules are saved")
    .addHelpText("after", example("bardo report house.rules --out site --watch"))
    .action(async (names: string[], options: Common & { out: string; watch?: boolean }) => {
      const build = async (follow?: (path: string) => void) => {
        for (const name of names) follow?.(name);
        const systems = names.map((name) => load(name));
        for (const system of systems) for (const { file } of system.rules.sources) follow?.(pathOf(file));
        const pages = [];
        for (const system of systems) pages.push(await withProgress(options, (all) => report(system, all)));
        note(
          `Wrote ${await writeSite(options.out, pages, { force: options.force })}${follow ? ". Waiting for a save; Ctrl-C stops." : ""}`,
        );
      };
      if (!options.watch) return build();
      return rebuildOnSave(build, ({ message }) =>
        note(`${message}\nThe last good pages are kept. Waiting for a save.`),
      );
    });
}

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
