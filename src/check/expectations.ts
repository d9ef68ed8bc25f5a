import { type Answer, isHeldOpen, provedBounds } from "../answer/answer.js";
import { batchesFor } from "../answer/ask.js";
import { allowedBy, isAbsolute, judge, marginFor, type Verdict } from "../answer/claims.js";
import type { AskOptions } from "../answer/options.js";
import { looksUpTo } from "../answer/precision.js";
import { BUDGETS } from "../exact/costs.js";
import type { Place } from "../language/diagnostic.js";
import type { Claim, Expectation, Question } from "../language/syntax.js";
import type { System } from "../system/system.js";

export interface Judgement {
  question: Question;
  /** As it was judged, which may be with a margin that was not written. */
  claim: Claim;
  place: Place;
  verdict: Verdict;
  /** If simulated, its interval is the wide one that the verdict rests on. */
  answer: Answer;
}

/** The most that is rolled to decide a claim, unless `souls` says otherwise. */
const BUDGET = { souls: 2 ** 28, rebirths: 4e9, toRefute: 2 ** 24 };

/** Whether more souls could at best refute the claim, and never confirm it. */
function isUnconfirmable(claim: Claim, answer: Answer): boolean {
  const [least, most] = allowedBy(claim, answer);
  const [low, high] = provedBounds(answer);
  const lacksBound = (low === -Infinity && least > low) || (high === Infinity && most < high);
  return isAbsolute(claim, answer) || isHeldOpen(answer) || (lacksBound && answer.caveats !== undefined);
}

/** Judges each `expect` line. `miss` is the chance of any wrong verdict, over all claims and all looks. */
export async function judgeExpectations(system: System, miss: number, options: AskOptions): Promise<Judgement[]> {
  const { expectations } = system.rules;
  const looks = looksUpTo(options.souls ?? BUDGET.souls);
  const each = miss / expectations.length / looks.length;
  const judgements: Judgement[] = [];
  for (const { batch, indexes } of batchesFor(system, expectations, options)) {
    batch.solve();
    let open = indexes.map((index, at) => ({ index, at, isSimulatedByAsk: !batch.isExact(at) }));
    if (batch.needsDice) batch.solve(BUDGETS.check);
    for (const souls of looks) {
      await batch.roll(souls);
      open = open.filter(({ index, at, isSimulatedByAsk }) => {
        const expectation = expectations[index]!;
        const answer = batch.answers(at, each)[0]!;
        const judgement = judgementOf(expectation, answer, isSimulatedByAsk);
        judgements[index] = judgement;
        const isHopeless = isUnconfirmable(expectation.claim, answer) && souls >= BUDGET.toRefute;
        return judgement.verdict === "undecided" && answer.method === "simulated" && !isHopeless;
      });
      if (open.length === 0 || (options.souls === undefined && batch.rebirths * 2 > BUDGET.rebirths)) break;
    }
  }
  return judgements;
}

/** A claim's author saw the digits that `ask` gives. If those were simulated, the margin is that of dice, even once it is solved. */
function judgementOf(
  { question, claim: written, place }: Expectation,
  answer: Answer,
  isSimulatedByAsk: boolean,
): Judgement {
  const needsMargin = isSimulatedByAsk && written.kind === "is" && written.within === undefined;
  const claim = needsMargin ? { ...written, within: marginFor(written.value, answer, "simulated") } : written;
  return { question, claim, place, verdict: judge(claim, answer), answer };
}
