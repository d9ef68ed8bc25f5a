import type { Command } from "commander";
import type { Cumulative } from "../../figures/answers.js";
import { dice, diceFigure } from "../../index.js";
import { hintForAnyDice } from "../../language/anydice.js";
import { drawerFor, type Drawing, withChartOptions, withCumulative } from "../draw.js";
import { type Common, example, PRINTING, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

/** A shell splits `2d6 + 3` at its spaces, and AnyDice's lines too. */
export function expressionsIn(words: string[]): string[] {
  if (hintForAnyDice(words.join(" "))) return [words.join(" ")];
  const isSign = (word = "") => /^(?:[-+*/x×]|[<>=!]=|[<>])$/.test(word);
  const expressions: string[][] = [];
  for (const [at, word] of words.entries())
    if (at > 0 && (isSign(word) || isSign(words[at - 1]))) expressions.at(-1)!.push(word);
    else expressions.push([word]);
  return expressions.map((parts) => parts.join(" "));
}

export function addDice(program: Command): void {
  const command = withOptions(program.command("dice"), "method", "souls", "seed", "threads", "fractions", ...PRINTING);
  withCumulative(withChartOptions(command, "also draw them, in one chart"))
    .description("the odds of some dice, with no file")
    .argument("<expression...>", 'such as 4d6kh3, or "d20 + 5 >= 15"')
    .addHelpText("after", example("bardo dice 4d6kh3 3d6 --at-least --out scores.png"))
    .action(async (words: string[], options: Common & Drawing & Cumulative) => {
      const { diceAsText, diceData, diceTable } = await import("../../output/dice.js");
      const draw = await drawerFor(options);
      const all = await withProgress(options, (own) => dice(expressionsIn(words), own));
      const side = (["atLeast", "atMost"] as const).find((one) => options[one]);
      const text = () => all.map((one) => diceAsText(one, side)).join("\n\n");
      await print({ json: all, text, table: () => diceTable(all, side), data: () => diceData(all) }, options);
      await draw(() => diceFigure(all, options));
    });
}
