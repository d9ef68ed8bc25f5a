import type { Command } from "commander";
import { simulate } from "../../index.js";
import { load } from "../../node/load.js";
import { sayPlay } from "../../output/numbers.js";
import { tableAsText } from "../../output/table.js";
import { tallyData, tallyNote, tallyTable } from "../../output/tally.js";
import { printable } from "../../text/escape.js";
import { grouped } from "../../text/numbers.js";
import { termsOf } from "../../text/words.js";
import { type Common, DICE, example, livesOption, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

export function addSimulate(program: Command): void {
  withOptions(program.command("simulate").addOption(livesOption("lives to roll (default 10)")), ...DICE, ...PRINTING)
    .description("roll every soul and tally each life")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo simulate nephilim --lives 8 --souls 2m"))
    .action(async (name: string, options: Common) => {
      const system = load(name);
      const tally = await withProgress(options, (all) => simulate(system, all));
      const { trials, lives, isParty } = termsOf(system.rules);
      const rolled = isParty ? `${trials} of ${tally.seats}` : trials;
      const steps = isParty || system.rules.words.life ? lives : "rebirths";
      const text = () =>
        [
          `${printable(system.rules.title)}: ${grouped(tally.souls)} ${rolled}, seed ${tally.seed}${printable(sayPlay(tally))}, ${grouped(tally.rebirths)} ${steps} in ${tally.seconds.toFixed(2)} s`,
          tableAsText(tallyTable(tally)),
          tallyNote(tally),
        ].join("\n\n");
      await print(
        { json: tally, text, table: () => tallyTable(tally, Infinity), data: () => tallyData(tally) },
        options,
      );
    });
}
