import type { Command } from "commander";
import { report, writeSite } from "../../index.js";
import { load, pathOf } from "../../node/load.js";
import { rebuildOnSave } from "../../node/watch.js";
import { type Common, DICE, example, livesOption, SYSTEM_HELP, withOptions } from "../options.js";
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
