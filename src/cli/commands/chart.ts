import type { Command } from "commander";
import { figure } from "../../index.js";
import { Cursor } from "../../language/cursor.js";
import { refuse } from "../../language/diagnostic.js";
import { seesQuestion } from "../../language/parse-question.js";
import { drawerFor, type Drawing, withChartOptions, withCumulative } from "../draw.js";
import { ASKING, collect, type Common, example, livesOption, OVER, SYSTEM_HELP, withOptions } from "../options.js";
import { withProgress } from "../progress.js";

/** The last word is what to draw, and so is any question before it. */
function splitQuestions(words: string[]): { systems: string[]; questions: string[] } {
  const first = words.findIndex((word, at) => at === words.length - 1 || seesQuestion(new Cursor(word, "question")));
  return { systems: words.slice(0, first), questions: words.slice(first) };
}

export function addChart(program: Command): void {
  const command = program
    .command("chart")
    .addOption(livesOption("lives to follow (default 10)"))
    .option(...OVER, collect);
  withCumulative(withChartOptions(withOptions(command, ...ASKING), "where to write it", true))
    .description("draw a question or a figure as SVG, PNG, a Vega-Lite spec or an HTML fragment")
    .usage("[options] <system...> <question...>")
    .argument(
      "<system...>",
      `${SYSTEM_HELP}. Then questions; or a fate, mark, state, record or setting; or survival, fates, endings, marks or variants`,
    )
    .addHelpText(
      "after",
      example(
        "bardo chart vats fates --lives 6 --out fates.png",
        'bardo chart bushes bushes@campaign "chance(zombie) after 1..15" --out zombies.svg',
      ),
    )
    .action(async (words: string[], options: Common & Drawing & { over?: string[] }) => {
      const { systems, questions } = splitQuestions(words);
      if (systems.length === 0)
        refuse(
          "A chart needs a system, and then a question or the name of a figure.",
          undefined,
          "For example, `bardo chart vats fates --out fates.png`.",
        );
      const draw = await drawerFor(options);
      const drawn = await withProgress(options, (all) => figure(systems, questions, all));
      await draw(() => drawn);
    });
}
