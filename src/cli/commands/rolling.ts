import type { Command } from "commander";
import { simulate, trace } from "../../index.js";
import { printable } from "../../language/diagnostic.js";
import { grouped } from "../../language/limits.js";
import { load } from "../../node/load.js";
import { storyAsText, storyTable } from "../../output/story.js";
import { tableAsText } from "../../output/table.js";
import { tallyData, tallyTable } from "../../output/tally.js";
import { showProgram } from "../../questions/system.js";
import { type Common, DICE, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print, printText } from "../print.js";
import { withProgress } from "../progress.js";

export function addSimulate(program: Command): void {
  withOptions(program.command("simulate").addOption(livesOption("lives to roll (default 10)")), ...DICE, ...PRINTING)
    .description("roll every soul and tally each life")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo simulate nephilim --lives 8 --souls 2m"))
    .action(async (name: string, options: Common) => {
      const system = load(name);
      const tally = await withProgress(options, (all) => simulate(system, all));
      const text = () =>
        [
          `${printable(system.rules.title)}: ${grouped(tally.souls)} souls, seed ${tally.seed}, ${grouped(tally.rebirths)} rebirths in ${tally.seconds.toFixed(2)} s`,
          tableAsText(tallyTable(tally)),
          "Each column counts that life alone. A state is its mean among the souls alive after it, and a record its mean\namong those that made it; a choice is the commonest. --json and --format csv give every count.",
        ].join("\n\n");
      await print(
        { json: tally, text, table: () => tallyTable(tally, Infinity), data: () => tallyData(tally) },
        options,
      );
    });
}

export function addTrace(program: Command): void {
  withOptions(
    program.command("trace").addOption(livesOption("the most lives to tell (default 10; 100 with --until)")),
    ...DICE,
    ...PRINTING,
  )
    .description("tell one soul's story, roll by roll")
    .argument("<system>", SYSTEM_HELP)
    .option("--until <condition>", "find a soul that meets this, trying up to --souls of them")
    .addHelpText("after", example('bardo trace vats --until "the_one"'))
    .action(async (name: string, options: Common & { until?: string }) => {
      const system = load(name);
      const story = trace(system, options);
      const { file } = system.rules.sources[0]!;
      const missing = `None of ${grouped(story.soul)} souls met the condition. \`bardo ask\` can tell whether any could.`;
      await print(
        {
          json: story,
          text: () => (story.found ? storyAsText(story, file) : missing),
          table: () => storyTable(story, file),
        },
        options,
      );
      if (!story.found) process.exitCode = 1;
    });
}

export function addProgram(program: Command): void {
  withOptions(
    program.command("program").addOption(livesOption("the lives that ranges are worked out for (default 10)")),
    "set",
  )
    .description("print the intermediate form that every engine runs")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo program bushes"))
    .action((name: string, options: Common) => printText(`${showProgram(load(name, options), options.lives)}\n`));
}
