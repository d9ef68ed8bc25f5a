import type { Place } from "../language/diagnostic.js";
import type { Claim, Expectation } from "../language/syntax.js";
import { type Answer, isHeldOpen, provedBounds } from "../questions/answer.js";
import { sittingsFor } from "../questions/ask.js";
import type { AskOptions } from "../questions/options.js";
import { looksUpTo } from "../questions/precision.js";
import { WORK } from "../questions/solve.js";
import type { System } from "../questions/system.js";
import { allowedBy, isAbsolute, judge, marginFor, type Verdict } from "./claims.js";
import { hintFor, sayFinding } from "./say-claims.js";

export interface Judgement {
  /** `QUESTION is CLAIM`. */
  claim: string;
  place: Place;
  verdict: Verdict;
  /** If simulated, its interval is the wide one that the verdict rests on. */
  answer: Answer;
  /** What was found, in words. */
  message: string;
  hint?: string | undefined;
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
  for (const { sitting, indexes } of sittingsFor(system, expectations, options)) {
    sitting.solve();
    let open = indexes.map((index, at) => ({ index, at, isSimulatedByAsk: !sitting.isExact(at) }));
    if (sitting.needsDice) sitting.solve(WORK.check);
    for (const souls of looks) {
      await sitting.roll(souls);
      open = open.filter(({ index, at, isSimulatedByAsk }) => {
        const expectation = expectations[index]!;
        const answer = sitting.answers(at, each)[0]!;
        const judgement = judgementOf(expectation, answer, isSimulatedByAsk);
        judgements[index] = judgement;
        const isHopeless = isUnconfirmable(expectation.claim, answer) && souls >= BUDGET.toRefute;
        return judgement.verdict === "undecided" && answer.method === "simulated" && !isHopeless;
      });
      if (open.length === 0 || (options.souls === undefined && sitting.rebirths * 2 > BUDGET.rebirths)) break;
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
  const verdict = judge(claim, answer);
  return {
    claim: `${question.text} is ${claim.text}`,
    place,
    verdict,
    answer,
    message: sayFinding(claim, answer, verdict),
    hint: verdict === "holds" ? undefined : hintFor(question, claim, answer, verdict),
  };
}
