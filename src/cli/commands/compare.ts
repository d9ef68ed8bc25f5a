import type { Command } from "commander";
import { compare, comparisonFigure } from "../../index.js";
import { drawerFor, type Drawing, withChartOptions } from "../draw.js";
import { ASKING, type Common, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

export function addCompare(program: Command): void {
  const command = withOptions(
    program.command("compare").addOption(livesOption("compare after this many lives (default 1)")),
    ...ASKING,
    ...PRINTING,
  );
  withChartOptions(command, "also draw it")
    .description("what moved between systems or variants, biggest first")
    .argument("<system...>", `the first is the one compared with: ${SYSTEM_HELP}`)
    .addHelpText("after", example("bardo compare bushes bushes@flat_loss --lives 3"))
    .action(async (names: string[], options: Common & Drawing) => {
      const { comparisonAsText } = await import("../../output/moves.js");
      const draw = await drawerFor(options);
      const comparisons = await withProgress(options, (all) => compare(names, all));
      const all = comparisons.flatMap(({ from, to, moves, noise }) =>
        [...moves, ...noise].map((move) => ({ from, to, ...move })),
      );
      const table = () => ({
        head: ["From", "To", "What moved", "Method"],
        rows: all.filter(({ isReal }) => isReal).map(({ from, to, words, method }) => [from, to, words, method]),
      });
      const data = () => ({
        head: ["from", "to", "question", "label", "before", "after", "real", "method"],
        rows: all.map(({ from, to, question, label, before, after, isReal, method }) => [
          from,
          to,
          question,
          label,
          before ?? "",
          after ?? "",
          isReal ? "yes" : "no",
          method,
        ]),
      });
      await print(
        { json: comparisons, text: () => comparisons.map(comparisonAsText).join("\n\n"), table, data },
        options,
      );
      await draw(() => comparisonFigure(comparisons));
    });
}
