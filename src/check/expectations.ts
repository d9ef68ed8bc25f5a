import { type Answer, isHeldOpen, provedBounds } from "../answer/answer.js";
import { batchesFor } from "../answer/ask.js";
import { QuestionBatch } from "../answer/batch.js";
import { allowedBy, claimAt, isAbsolute, judge, judgeAgainst, marginFor, type Verdict } from "../answer/claims.js";
import type { AskOptions } from "../answer/options.js";
import { looksUpTo } from "../answer/precision.js";
import { BUDGETS } from "../exact/costs.js";
import type { Place } from "../language/diagnostic.js";
import { type Claim, type Expectation, type Question, questionsIn } from "../language/syntax.js";
import type { System } from "../system/system.js";

export interface Judgement {
  question: Question;
  /** As it was judged, which may be with a margin that was not written. */
  claim: Claim;
  place: Place;
  verdict: Verdict;
  /** If simulated, its interval is the wide one that the verdict rests on. */
  answer: Answer;
  /** If the claim compares two answers, the second. */
  other?: Answer;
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

/** Where a question is asked, and whether `ask` would have had to simulate it. */
interface Source {
  batch: QuestionBatch;
  at: number;
  isSimulatedByAsk: boolean;
}

function sourcesOf(system: System, questions: Question[], options: AskOptions): Source[] {
  const sources: Source[] = [];
  const requests = questions.map((question) => ({ question }));
  for (const { batch, indexes } of batchesFor(system, requests, options)) {
    batch.solve();
    indexes.forEach((index, at) => (sources[index] = { batch, at, isSimulatedByAsk: !batch.isExact(at) }));
    if (batch.needsDice) batch.solve(BUDGETS.check);
  }
  return sources;
}

/** Judges each `expect` line. `miss` is the chance of any wrong verdict, over all claims and all looks. */
export async function judgeExpectations(system: System, miss: number, options: AskOptions): Promise<Judgement[]> {
  const { expectations } = system.rules;
  const looks = looksUpTo(options.souls ?? BUDGET.souls);
  const sources = sourcesOf(system, expectations.flatMap(questionsIn), options);
  const each = miss / sources.length / looks.length;
  const judgements: Judgement[] = [];
  let open = expectations.map((expectation, index) => ({
    expectation,
    index,
    own: sources.splice(0, questionsIn(expectation).length),
  }));
  for (const souls of looks) {
    for (const batch of new Set(open.flatMap(({ own }) => own.map((source) => source.batch)))) await batch.roll(souls);
    open = open.filter(({ expectation, index, own }) => {
      const answers = own.map(({ batch, at }) => batch.answers(at, each)[0]!);
      const judgement = judgementOf(
        expectation,
        answers,
        own.some(({ isSimulatedByAsk }) => isSimulatedByAsk),
      );
      judgements[index] = judgement;
      const isHopeless = souls >= BUDGET.toRefute && answers.some((answer) => isUnconfirmable(judgement.claim, answer));
      const isSpent = options.souls === undefined && own.some(({ batch }) => batch.rebirths * 2 > BUDGET.rebirths);
      return (
        judgement.verdict === "undecided" &&
        answers.some(({ method }) => method === "simulated") &&
        !isHopeless &&
        !isSpent
      );
    });
  }
  return judgements;
}

/** A claim's author saw the digits that `ask` gives. If those were simulated, the margin is that of dice, even once it is solved. */
function judgementOf(
  { question, claim: given, place }: Expectation,
  answers: Answer[],
  isSimulatedByAsk: boolean,
): Judgement {
  const [answer, other] = answers as [Answer, Answer?];
  const written = other ? claimAt(given, other.value) : given;
  const needsMargin = isSimulatedByAsk && written.kind === "is" && written.within === undefined;
  const claim = needsMargin ? { ...written, within: marginFor(written.value, answer, "simulated") } : written;
  if (other) return { question, claim, place, verdict: judgeAgainst(claim, answer, other), answer, other };
  return { question, claim, place, verdict: judge(claim, answer), answer };
}
