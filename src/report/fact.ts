import type { Answer } from "../answer/answer.js";
import { sayShort } from "../figures/numbers.js";
import { intervalOf } from "../output/answers.js";
import { sayRatio } from "../output/numbers.js";
import type { Fact } from "./page.js";

/** An answer as a headline: its number, then `text`, then its odds or its interval. */
export function factOf(answer: Answer, text: string): Fact {
  const { value, statistic, method } = answer;
  const ratio = statistic === "chance" && typeof value === "number" ? sayRatio(value, 0, answer.fraction) : undefined;
  const interval = intervalOf(answer);
  const aside = method === "exact" ? (ratio ?? interval) : `simulated${interval && `; 95% interval ${interval}`}`;
  return { number: sayShort(answer), text: `${text}${aside ? ` (${aside})` : ""}.` };
}
