import { BUDGETS } from "../../exact/costs.js";
import type { Question } from "../../language/syntax.js";
import type { Played } from "../../play/played.js";
import { Solution } from "../../play/solution.js";
import { type Answer, infiniteFinding, TIE } from "../answer.js";
import { QuestionBatch } from "../batch.js";

/** What an aim comes to under one way of playing. Without a value, it has a cause. */
export type Worth = Pick<Answer, "low" | "high" | "infinite" | "fraction" | "cause"> & { value: number | null };

/** What a solution found. A chance has bounds where rounding or a cut hides whether it is just 0 or 1. */
export function worthOf({ value, failure, process }: Solution, { statistic }: Question): Worth {
  if (value === undefined) return { value: null, cause: { code: failure } };
  if (statistic === "chance" && value > 1 - TIE) return { value: Math.min(1, value), low: 1 - TIE, high: 1 };
  if (statistic === "chance" && value === 0 && process.isCut) return { value, low: 0, high: Number.EPSILON };
  return Number.isFinite(value) ? { value } : infiniteFinding(value);
}

/** The aim's question, solved on rules that are played already. */
export function worthUnder(played: Played, aim: Question, work: number = BUDGETS.trial): Worth {
  const batch = new QuestionBatch(played, [{ question: { ...aim, seeks: undefined } }], {}).solve(work);
  if (!batch.isExact(0)) return { value: null, cause: { code: "too-big" } };
  const { value = null, low, high, infinite, fraction, cause } = batch.answers(0)[0]!;
  return { value, low, high, infinite, fraction, cause };
}

/** As a number that can be compared. NaN if there is none. */
export const numberIn = ({ value, infinite }: Worth): number =>
  value ?? (infinite ? { above: Infinity, below: -Infinity }[infinite] : NaN);
