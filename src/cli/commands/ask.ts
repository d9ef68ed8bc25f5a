import type { Command } from "commander";
import type { Answer } from "../../answer/answer.js";
import { parseQuestions } from "../../answer/ask.js";
import { ask } from "../../index.js";
import { horizonsOf } from "../../language/build-question.js";
import { answersData, answersTable } from "../../output/answers.js";
import { answerAsText, rangeAsText } from "../../output/terminal.js";
import { ASKING, type Common, example, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

function answersAsText(texts: string[], all: Answer[]): string {
  const left = [...all];
  const blocks = parseQuestions(texts).map((question) => {
    const horizons = horizonsOf(question);
    return horizons ? rangeAsText(question.text, left.splice(0, horizons.length)) : answerAsText(left.shift()!);
  });
  return blocks.join("\n\n");
}

export function addAsk(program: Command): void {
  withOptions(program.command("ask"), ...ASKING, "fractions", ...PRINTING)
    .description("answer questions, exactly where that is possible")
    .argument("<system>", SYSTEM_HELP)
    .argument(
      "<question...>",
      "STATISTIC(EXPR [given CONDITION]) [after N | after A..B | ever] [with name = EXPR, variant]",
    )
    .addHelpText(
      "after",
      example('bardo ask bushes "chance(zombie) ever with start_level = 3" "distribution(level given alive) after 2"'),
    )
    .action(async (name: string, questions: string[], options: Common) => {
      const answers = await withProgress(options, (all) => ask(name, questions, all));
      await print(
        {
          json: answers,
          text: () => answersAsText(questions, answers),
          table: () => answersTable(answers),
          data: () => answersData(answers),
        },
        options,
      );
    });
}
