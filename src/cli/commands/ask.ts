import type { Command } from "commander";
import { ask } from "../../index.js";
import { answerAsText, answersData, answersTable } from "../../output/answers.js";
import { ASKING, type Common, example, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

export function addAsk(program: Command): void {
  withOptions(program.command("ask"), ...ASKING, "fractions", ...PRINTING)
    .description("answer questions, exactly where that is possible")
    .argument("<system>", SYSTEM_HELP)
    .argument("<question...>", "STATISTIC(EXPR [given CONDITION]) [after N | ever] [with name = EXPR, variant]")
    .addHelpText(
      "after",
      example('bardo ask bushes "chance(zombie) ever with start_level = 3" "distribution(level given alive) after 2"'),
    )
    .action(async (name: string, questions: string[], options: Common) => {
      const answers = await withProgress(options, (all) => ask(name, questions, all));
      await print(
        {
          json: answers,
          text: () => answers.map(answerAsText).join("\n\n"),
          table: () => answersTable(answers),
          data: () => answersData(answers),
        },
        options,
      );
    });
}
