import type { Command } from "commander";
import { sweep, sweepFigure } from "../../index.js";
import { tableAsText } from "../../output/table.js";
import { printable } from "../../text/escape.js";
import { drawerFor, type Drawing, withChartOptions } from "../draw.js";
import { ASKING, collect, type Common, example, OVER, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { formatOf, note, print } from "../print.js";
import { withProgress } from "../progress.js";

export function addSweep(program: Command): void {
  withChartOptions(
    withOptions(program.command("sweep").requiredOption(...OVER, collect), ...ASKING, "fractions", ...PRINTING),
    "also draw it",
  )
    .description("questions, over one or more settings")
    .argument("<system>", SYSTEM_HELP)
    .argument("<question...>")
    .addHelpText("after", example('bardo sweep vats "chance(alive) after 5" --over start_level=4..9 --over level_gain'))
    .action(async (name: string, questions: string[], options: Common & Drawing & { over: string[] }) => {
      const { settingsData, sweepNote, sweepTable } = await import("../../output/tuning.js");
      const draw = await drawerFor(options);
      const result = await withProgress(options, (all) => sweep(name, questions, all));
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
      if (["markdown", "html"].includes(formatOf(options)))
        note(printable(`${result.questions.join("; ")}. ${sweepNote(result)}`));
      await draw(() => sweepFigure(result));
    });
}
