import type { Command } from "commander";
import type { Answer } from "../../answer/answer.js";
import { odds } from "../../index.js";
import { load } from "../../node/load.js";
import { answersData, answersTable } from "../../output/answers.js";
import { sayHorizon } from "../../output/describe.js";
import { glanceAsText, labelOf } from "../../output/glance.js";
import { printable } from "../../text/escape.js";
import { termsOf } from "../../text/words.js";
import { ASKING, example, horizonOption, PRINTING, SYSTEM_HELP, type WithHorizon, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

export function addOdds(program: Command): void {
  withOptions(
    program.command("odds").addOption(horizonOption("look after this many lives, or `ever` (default 1)")),
    ...ASKING,
    "fractions",
    ...PRINTING,
  )
    .description("every fate, mark, state and record at a glance")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo odds vats@softball --lives 3 --set start_level=9"))
    .action(async (name: string, options: WithHorizon) => {
      const system = load(name);
      const answers = await withProgress(options, (all) => odds(system, all));
      const text = () =>
        `${printable(system.rules.title)}, ${sayHorizon(options.lives ?? 1, termsOf(system.rules))}\n${glanceAsText(answers)}`;
      const heading = (answer: Answer) =>
        labelOf(answer) +
        (answer.kind === "mark"
          ? ", at least once"
          : answer.statistic === "mean"
            ? answer.kind === "record" && answer.after === "ever"
              ? ", mean total"
              : ", mean"
            : "");
      await print(
        { json: answers, text, table: () => answersTable(answers, heading), data: () => answersData(answers) },
        options,
      );
    });
}
