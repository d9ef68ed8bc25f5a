import { BUDGETS } from "../../exact/costs.js";
import type { Question } from "../../language/syntax.js";
import type { Played } from "../../play/played.js";
import { type Answer, infiniteFinding, TIE } from "../answer.js";
import { QuestionBatch } from "../batch.js";

/** What an aim comes to under one way of playing. Without a value, it has a cause. */
export type Worth = Pick<Answer, "low" | "high" | "infinite" | "fraction" | "cause"> & { value: number | null };

/** From a solution's value, which is absent where there is no limit. */
export function worthOf(value: number | undefined, { statistic }: Question): Worth {
  if (value === undefined) return { value: null, cause: { code: "no-limit" } };
  if (statistic === "chance" && value > 1 - TIE) return { value: Math.min(1, value), low: 1 - TIE, high: 1 };
  return Number.isFinite(value) ? { value } : infiniteFinding(value);
}

/** The aim's question, solved on rules that are played already. */
export function worthUnder(played: Played, aim: Question, work: number = BUDGETS.exact): Worth {
  const batch = new QuestionBatch(played, [{ question: { ...aim, seeks: undefined } }], {}).solve(work);
  if (!batch.isExact(0)) return { value: null, cause: { code: "too-big" } };
  const { value = null, low, high, infinite, fraction, cause } = batch.answers(0)[0]!;
  return { value, low, high, infinite, fraction, cause };
}

/** As a number that can be compared. NaN if there is none. */
export const numberIn = ({ value, infinite }: Worth): number =>
  value ?? (infinite ? { above: Infinity, below: -Infinity }[infinite] : NaN);
