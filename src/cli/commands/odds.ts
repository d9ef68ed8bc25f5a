import type { Command } from "commander";
import type { Answer } from "../../answer/answer.js";
import { odds } from "../../index.js";
import { load } from "../../node/load.js";
import { answersData, answersTable } from "../../output/answers.js";
import { glanceAsText } from "../../output/glance.js";
import { ALIVE } from "../../output/subjects.js";
import { printable } from "../../text/escape.js";
import { sayLives, termsOf } from "../../text/words.js";
import { ASKING, type Common, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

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
        `${printable(system.rules.title)}, after ${sayLives(options.lives ?? 1, termsOf(system.rules))}\n${glanceAsText(answers)}`;
      const heading = (answer: Answer) =>
        (answer.label ?? ALIVE) +
        (answer.kind === "mark" ? ", at least once" : answer.statistic === "mean" ? ", mean" : "");
      await print(
        { json: answers, text, table: () => answersTable(answers, heading), data: () => answersData(answers) },
        options,
      );
    });
}
