import type { Command } from "commander";
import { sweep } from "../../index.js";
import { tableAsText } from "../../output/table.js";
import { printable } from "../../text/escape.js";
import { drawerFor } from "../draw.js";
import { ASKING, collect, type Common, example, OVER, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { formatOf, note, print } from "../print.js";
import { withProgress } from "../progress.js";

export function addSweep(program: Command): void {
  withOptions(program.command("sweep").requiredOption(...OVER, collect), ...ASKING, "fractions", "force", ...PRINTING)
    .description("one question, over one or more settings")
    .argument("<system>", SYSTEM_HELP)
    .argument("<question>")
    .option("--out <chart>", "also draw it, as .svg, .png, .vl.json or .html")
    .addHelpText("after", example('bardo sweep vats "chance(alive) after 5" --over start_level=4..9 --over level_gain'))
    .action(async (name: string, question: string, options: Common & { over: string[]; out?: string }) => {
      const { settingsData, sweepNote, sweepTable } = await import("../../output/tuning.js");
      const draw = await drawerFor(options);
      const result = await withProgress(options, (all) => sweep(name, question, all));
      const table = sweepTable(result);
      const text = () =>
        [
          ...(table.head.includes(result.question) ? [] : [printable(result.question)]),
          tableAsText(table),
          printable(sweepNote(result)),
        ].join("\n");
      await print(
        { json: result.answers, text, table: () => table, data: () => settingsData(result.answers) },
        options,
      );
      if (["markdown", "html"].includes(formatOf(options))) note(printable(`${result.question}. ${sweepNote(result)}`));
      await draw(({ sweepFigure }) => sweepFigure(result));
    });
}
