import { type Answer, isHeldOpen, provedBounds } from "../answer/answer.js";
import { allowedBy, claimAt, isAbsolute, type Verdict } from "../answer/claims.js";
import type { Judgement } from "../check/expectations.js";
import { callOf, numberOf, printQuestion } from "../language/build-question.js";
import { textAt } from "../language/diagnostic.js";
import type { Claim, Question } from "../language/syntax.js";
import { grouped } from "../text/numbers.js";
import { termsFor } from "../text/words.js";
import { wordAnswer, type WordedAnswer } from "./answers.js";
import { noteOf, reasonOf } from "./causes.js";
import { sayFigure, sayInterval, sayNumber } from "./numbers.js";

// What was found about a claim, and what to claim instead.

const LIVES_OFFERED = 100;

/** A judgement as the library and the JSON give it. */
export interface WordedJudgement extends Pick<Judgement, "place" | "verdict"> {
  /** `QUESTION is CLAIM`. */
  claim: string;
  /** If simulated, its interval is the wide one that the verdict rests on. */
  answer: WordedAnswer;
  /** If the claim compares two answers, the second. */
  other?: WordedAnswer;
  /** What was found. */
  message: string;
  hint?: string | undefined;
}

export function wordJudgement({ question, claim, place, verdict, answer, other }: Judgement): WordedJudgement {
  const answers = other ? [answer, other] : [answer];
  const found = other
    ? `answers are ${sayFound(claim, answer)}, and ${sayFound(claimAt(claim, answer.value), other)}`
    : `answer is ${sayFound(claim, answer)}`;
  const remarks = answers.flatMap((one) => [reasonOf(one), verdict === "undecided" && noteOf(one)]).filter(Boolean);
  return {
    claim: `${question.text} is ${claim.text}`,
    place,
    verdict,
    answer: wordAnswer(answer),
    ...(other && { other: wordAnswer(other) }),
    message: [`${verdict === "undecided" ? "Undecided: the" : "The"} ${found}.`, ...new Set(remarks)].join(" "),
    hint:
      verdict === "holds"
        ? undefined
        : other
          ? hintForTwo(answer, other, verdict)
          : hintFor(question, claim, answer, verdict),
  };
}

function hintForTwo(answer: Answer, other: Answer, verdict: Verdict): string | undefined {
  const [[low, high], [otherLow, otherHigh]] = [provedBounds(answer), provedBounds(other)];
  const gap = Math.max(high - otherLow, otherHigh - low, 1e-15);
  if (verdict === "fails" || !Number.isFinite(gap)) return undefined;
  return `They are too close to tell apart. That they are equal \`within ${typed(gap, gap, up, answer)}\` would pass.`;
}

function sayFound(claim: Claim, answer: Answer): string {
  const { value, fraction, statistic, souls, infinite, isNeither } = answer;
  const isChance = statistic === "chance";
  if (infinite) return infinite === "above" ? "infinite" : "minus infinity";
  const [low, high] = provedBounds(answer);
  const from = souls === undefined ? "" : `, from ${grouped(souls)} ${termsFor(answer).trials}`;
  if (typeof value !== "number" || !Number.isFinite(high - low)) {
    const known = { low: Number.isFinite(low) ? low : undefined, high: Number.isFinite(high) ? high : undefined };
    return (known.low ?? known.high) === undefined ? "not known as a number" : sayFigure(known, isChance) + from;
  }
  if (souls !== undefined) return sayInterval({ low, high }, isChance) + from;
  if (isChance && (value === 0 || value === 1) && low !== high)
    return `${sayFigure(answer, true)}, ${isNeither ? "but not" : "and not proved to be"} ${100 * value}%`;
  // Enough digits to show how it differs from the claim.
  const gap = Math.min(...allowedBy(claim, answer).map((edge) => Math.abs(edge - value)));
  const digits = Math.min(15, Math.max(4, Math.ceil(Math.log10(Math.abs(value) / gap)) + 1 || 0));
  const figure = isChance ? `${sayNumber(100 * value, 0, digits)}%` : sayNumber(value, 0, digits);
  return `exactly ${figure}${fraction?.includes("/") ? ` (${fraction})` : ""}`;
}

/** A number as a claim takes it, rounded outwards to two digits of `size`. */
function typed(value: number, size: number, round: (value: number) => number, { statistic }: Answer): string {
  const scale = statistic === "chance" ? 100 : 1;
  const decimals = Math.min(15, Math.max(0, 1 - Math.floor(Math.log10(size * scale))));
  const digits = (round(value * scale * 10 ** decimals) / 10 ** decimals).toFixed(decimals);
  return (digits.includes(".") ? digits.replace(/\.?0+$/, "") : digits) + (scale === 100 ? "%" : "");
}

const up = (value: number) => Math.ceil(value - 1e-9);
const down = (value: number) => Math.floor(value + 1e-9);

/** A claim that the bounds in hand would pass, if there are any. */
function knownClaim(answer: Answer): string | undefined {
  const [low, high] = provedBounds(answer);
  if (Number.isFinite(high - low)) {
    const width = high - low || Math.abs(high) / 1e3 || 1;
    return `is between ${typed(low, width, down, answer)} and ${typed(high, width, up, answer)}`;
  }
  const slack = (bound: number) => Math.abs(bound) / 100 || 1;
  if (Number.isFinite(low)) return `is over ${typed(low - slack(low), Math.abs(low) || 1, down, answer)}`;
  return Number.isFinite(high) ? `is under ${typed(high + slack(high), Math.abs(high) || 1, up, answer)}` : undefined;
}

/** A question like this one whose answer has a limit: after some lives, or with its subject capped. */
function limitedQuestion(question: Question, { value }: Answer): string {
  if (question.horizon === "ever") return printQuestion({ ...question, horizon: LIVES_OFFERED });
  const cap = 10 ** Math.min(9, Math.ceil(Math.log10(100 * Math.max(1, Math.abs(value ?? 0)))));
  return printQuestion({ ...question, subject: callOf("clamp", question.subject, numberOf(-cap), numberOf(cap)) });
}

function hintForUndecided(question: Question, claim: Claim, answer: Answer): string {
  if (isAbsolute(claim, answer)) {
    const instead = claim.kind === "is" && claim.value === 0 ? "under 0.001%" : "over 99.999%";
    if (!isHeldOpen(answer))
      return `${answer.method === "simulated" ? "Dice can never confirm" : "Bardo cannot prove"} a chance of exactly ${claim.text}${answer.method === "simulated" ? "" : " here"}. Claim \`${instead}\` instead.`;
  }
  const known = knownClaim(answer);
  const isUnlimited =
    answer.caveats?.some(({ code }) => code === "unproved") || (answer.cause && question.horizon === "ever");
  if (isUnlimited) {
    const offers = [`a claim about \`${limitedQuestion(question, answer)}\``, ...(known ? [`\`${known}\``] : [])];
    return `What can be decided is ${offers.join(", or ")}.${isHeldOpen(answer) ? " A higher `--max-lives` may help too." : ""}`;
  }
  if (!known)
    return `A claim about \`${question.given ? `chance(${textAt(question.given.place)})` : "chance"}\`, how many ${termsFor(answer).souls} are counted, can be decided.`;
  return (
    marginHint(claim, answer) ??
    `It would pass as \`${known}\`${answer.method === "simulated" ? ", or may with more `--souls`" : ""}.`
  );
}

function neededMargin(claim: Claim, answer: Answer): number {
  const [low, high] = provedBounds(answer);
  return claim.kind === "is" ? Math.max(claim.value - low, high - claim.value) : Infinity;
}

function marginHint(claim: Claim, answer: Answer): string | undefined {
  const needed = Math.max(neededMargin(claim, answer), 1e-15);
  return needed < Infinity ? `It would pass with \`within ${typed(needed, needed, up, answer)}\`.` : undefined;
}

/** What to do about a claim that does not hold. A failure gets a hint only if it is a near miss. */
function hintFor(question: Question, claim: Claim, answer: Answer, verdict: Verdict): string | undefined {
  if (verdict === "undecided") return hintForUndecided(question, claim, answer);
  if (claim.kind !== "is") return undefined;
  const near = answer.statistic === "chance" ? 0.02 : 0.05 * Math.max(1, Math.abs(claim.value));
  return neededMargin(claim, answer) <= near ? marginHint(claim, answer) : undefined;
}
