import type { Command } from "commander";
import { play, tradeOffFigure } from "../../index.js";
import { refuse } from "../../language/diagnostic.js";
import { drawerFor, type Drawing, withChartOptions } from "../draw.js";
import { type Common, example, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";

export function addPlay(program: Command): void {
  withChartOptions(withOptions(program.command("play"), "set", "threads", ...PRINTING), "with --against, draw that")
    .description("an aim under usual, best and worst play, and how to play best")
    .argument("<system>", SYSTEM_HELP)
    .argument("<aim>", "highest or lowest, then a chance or a mean")
    .option("--against <aim>", "also find what the aim costs in this one")
    .addHelpText("after", example('bardo play nephilim "lowest chance(spent) after 3"'))
    .action(async (name: string, aim: string, options: Common & Drawing & { against?: string }) => {
      if (options.out !== undefined && options.against === undefined)
        refuse("`--out` draws what one aim costs in another.", undefined, "Name the other with `--against`.");
      const { playAsText, playTable } = await import("../../output/play.js");
      const draw = await drawerFor(options);
      const result = await play(name, aim, options);
      await print(
        {
          json: result,
          text: () => playAsText(result),
          table: () => playTable(result, false),
          data: () => playTable(result, true),
        },
        options,
      );
      await draw(() => tradeOffFigure(result.tradeOff!));
    });
}
