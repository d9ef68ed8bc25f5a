import type { Command } from "commander";
import { ask, odds } from "../../index.js";
import { printable } from "../../language/diagnostic.js";
import { load } from "../../node/load.js";
import { answerAsText, answersData, answersTable } from "../../output/answers.js";
import { glanceAsText, sayLives } from "../../output/glance.js";
import type { Answer } from "../../questions/answer.js";
import { ASKING, type Common, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

const dataOf = (answers: Answer[]) => () => answersData(answers);

export function addOdds(program: Command): void {
  withOptions(
    program.command("odds").addOption(livesOption("look after this many lives (default 1)")),
    ...ASKING,
    "fractions",
    ...PRINTING,
  )
    .description("every fate, mark, state and record at a glance")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo odds vats@softball --lives 3 --set start_level=9"))
    .action(async (name: string, options: Common) => {
      const system = load(name);
      const answers = await withProgress(options, (all) => odds(system, all));
      const text = () =>
        `${printable(system.rules.title)}, after ${sayLives(options.lives ?? 1)}\n${glanceAsText(answers)}`;
      const heading = ({ kind, label = "Still alive", statistic }: Answer) =>
        label + (kind === "mark" ? ", at least once" : statistic === "mean" ? ", mean" : "");
      await print({ json: answers, text, table: () => answersTable(answers, heading), data: dataOf(answers) }, options);
    });
}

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
          data: dataOf(answers),
        },
        options,
      );
    });
}
