import type { Command } from "commander";
import { tune, vary } from "../../index.js";
import { textAt } from "../../language/diagnostic.js";
import { aimUnder, applyChanges } from "../../language/settings.js";
import { load } from "../../node/load.js";
import { tableAsText } from "../../output/table.js";
import { printable } from "../../text/escape.js";
import {
  ASKING,
  collect,
  type Common,
  example,
  OVER,
  parseCount,
  PRINTING,
  SYSTEM_HELP,
  withOptions,
} from "../options.js";
import { formatOf, note, print } from "../print.js";
import { withProgress } from "../progress.js";

export function addTune(program: Command): void {
  withOptions(program.command("tune").option(...OVER, collect), ...ASKING, ...PRINTING)
    .description("find the settings that come closest to your goals")
    .argument("<system>", SYSTEM_HELP)
    .argument(
      "<goal...>",
      '"QUESTION is CLAIM", "QUESTION is lowest" or "QUESTION is highest"; a bare `is` asks for the nearest',
    )
    .option("--top <n>", "candidates to list (default 5)", parseCount)
    .addHelpText("after", example('bardo tune nephilim "chance(spent) after 8 is 10%" --over start_ka --over ka_loss'))
    .action(async (name: string, goals: string[], options: Common & { over?: string[]; top?: number }) => {
      const { settingsData, tunedVariant, tuningNotes, tuningTable } = await import("../../output/tuning.js");
      const system = load(name);
      const tuning = await withProgress(options, (all) => tune(system, goals, all));
      const { candidates } = tuning;
      const { rules, changes } = vary(system, options);
      const earlier = Object.fromEntries(
        [...applyChanges(rules, changes)].map(([key, { place }]) => [rules.names.get(key)!.name.text, textAt(place)]),
      );
      const notes = tuningNotes(tuning).map(printable).join("\n");
      const aim = aimUnder(rules, changes);
      const playing = aim ? `\n  play ${printable(aim.text)}` : "";
      const variant = `The ${candidates[0]!.met ? "best" : "nearest"}, to paste into your rules:\n\n${tunedVariant(tuning, [...rules.variants.keys()], earlier)}${playing}`;
      const text = () => [tableAsText(tuningTable(tuning)), notes, variant].join("\n\n");
      const data = () =>
        settingsData(
          candidates.flatMap(({ settings, met, answers }) =>
            answers.map((answer) => ({ ...answer, settings: { ...settings, "goals met": met ? "yes" : "no" } })),
          ),
        );
      if (!candidates[0]!.met) process.exitCode = 1;
      await print({ json: candidates, text, table: () => tuningTable(tuning), data }, options);
      if (formatOf(options) !== "table") note(notes);
    });
}
