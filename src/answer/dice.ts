import { BUDGETS } from "../exact/costs.js";
import { hintForAnyDice } from "../language/anydice.js";
import { assemble } from "../language/assemble.js";
import { mentionOf, questionOf } from "../language/build-question.js";
import { refuse } from "../language/diagnostic.js";
import { parseExpression } from "../language/parse-expression.js";
import { parseWhole } from "../language/parse-question.js";
import type { Question } from "../language/syntax.js";
import { checkRules } from "../lower/lower.js";
import type { System } from "../system/system.js";
import type { Answer } from "./answer.js";
import { ask } from "./ask.js";
import type { AskOptions } from "./options.js";

/** The odds of one expression. */
export interface RollOdds {
  expression: string;
  spread: Answer;
  mean: Answer;
  sd: Answer;
}

const NAME = "_";

/** Rules that record the expression once. It is parsed by itself, so that an error shows it as it was typed. */
export function systemOfRoll(text: string, what = "dice"): System {
  const value = parseWhole(text, what, parseExpression);
  const shell = assemble({ file: what, text: `rebirth: record ${NAME} = 0` }, () => refuse("A roll extends nothing."));
  const rebirth = shell.rebirth!.map((statement) => ({ ...statement, value }));
  return { name: text, rules: checkRules({ ...shell, rebirth }), changes: [] };
}

export const questionOnRoll = (statistic: "distribution" | "mean" | "sd"): Question =>
  questionOf(statistic, { subject: mentionOf(NAME) });

function checked(text: string): System {
  const hint = hintForAnyDice(text);
  return hint ? refuse(`Cannot read \`${text.slice(0, 60)}\` as dice.`, undefined, hint) : systemOfRoll(text);
}

/** The odds of each expression, with no rules. People expect these to be exact, so the solver is given long. */
export async function dice(expressions: readonly string[], options: AskOptions = {}): Promise<RollOdds[]> {
  const found: RollOdds[] = [];
  const work = options.method === "exact" ? undefined : BUDGETS.check;
  for (const system of expressions.map(checked)) {
    const questions = (["distribution", "mean", "sd"] as const).map(questionOnRoll);
    const [spread, mean, sd] = (await ask(system, questions, { work, ...options })) as [Answer, Answer, Answer];
    found.push({ expression: system.name.trim(), spread, mean, sd });
  }
  return found;
}
