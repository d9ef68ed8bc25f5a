import { batchesFor } from "../answer/ask.js";
import { questionOnRoll, systemOfRoll } from "../answer/dice.js";
import { BardoError, type Place, Problems, refuse, textAt } from "../language/diagnostic.js";
import { parseExpression } from "../language/parse-expression.js";
import { parseWhole } from "../language/parse-question.js";
import { type System, systemFrom } from "../system/system.js";
import type { Roll } from "./table.js";

export const ASK_FOR_ROLL = "Say what to roll, as in `--roll 2d6`.";

export const systemOfText = (text: string, file: string): System =>
  systemFrom({ file, text }, (name) => refuse(`Imported rules cannot extend ${name}.`));

/** The tables of a page share a few dice. */
const known = new Map<string, Roll>();
const MOST_KNOWN = 64;

/** Asks the exact solver what a roll can give. `place` is where the roll was found. */
export function rollOf(text: string, place?: Place): Roll {
  if (known.size > MOST_KNOWN) known.clear();
  if (!known.has(text)) known.set(text, solvedRoll(text, place));
  return known.get(text)!;
}

export const isRoll = (text: string): boolean => new Problems().attempt(() => rollOf(text)) !== undefined;

function solvedRoll(text: string, place: Place | undefined): Roll {
  try {
    const dice = textAt(parseWhole(text, "roll", parseExpression).place);
    const [system, requests] = [systemOfRoll(dice, "roll"), [{ question: questionOnRoll("distribution") }]];
    const { batch } = batchesFor(system, requests, { fractions: false })[0]!;
    if (batch.solve().needsDice) refuse("It has too many totals to check against the rows.");
    const outcomes = batch.answers(0)[0]!.distribution ?? refuse("It gives no total.");
    return {
      dice,
      modifiers: [],
      values: outcomes.map(({ value }) => Number(value)),
      chances: outcomes.map(({ chance }) => chance),
    };
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    const { message, hint } = error.diagnostics[0]!;
    return refuse(
      `Cannot roll \`${text.slice(0, 60)}\`. ${message}`,
      place,
      hint ?? ASK_FOR_ROLL,
      hint ? undefined : "name-roll",
    );
  }
}
