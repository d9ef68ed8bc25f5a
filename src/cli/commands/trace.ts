import type { Command } from "commander";
import { trace } from "../../index.js";
import { load } from "../../node/load.js";
import { storyAsText, storyTable } from "../../output/story.js";
import { grouped } from "../../text/numbers.js";
import { termsOf } from "../../text/words.js";
import { type Common, DICE, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";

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
      const missing = `None of ${grouped(story.soul)} ${termsOf(system.rules).trials} met the condition. \`bardo ask\` can tell whether any could.`;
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
