import type { Comparison } from "../check/compare.js";
import type { Gap } from "../check/measurement.js";
import type { Metric } from "../check/metrics.js";
import type { Move } from "../check/moves.js";
import { printable } from "../text/escape.js";
import { sayLives, type Terms, termsOf } from "../text/words.js";
import { wordAnswer, type WordedAnswer } from "./answers.js";
import { plainName } from "./describe.js";
import { sayNumber, sayPercent, sayPlay } from "./numbers.js";
import { saySubject } from "./subjects.js";

// Moves and comparisons in words.

/** Both numbers, with enough digits to tell them apart. */
function sayBoth(before: number, after: number, isChance: boolean, error: number): string {
  const say = (value: number) => (isChance ? sayPercent(value, error) : sayNumber(value, error));
  if (say(before) !== say(after) || before === after || error > Math.abs(after - before))
    return `${say(before)} to ${say(after)}`;
  const scale = isChance ? 100 : 1;
  const decimals = Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(Math.abs(after - before) * scale))));
  return [before, after].map((value) => (value * scale).toFixed(decimals) + (isChance ? "%" : "")).join(" to ");
}

function sayFactor(before: number, after: number, { wasAbsolute, isAbsolute }: Move["evidence"]): string {
  if (isAbsolute && after === 0) return ", no longer possible";
  if (wasAbsolute && before === 0) return ", newly possible";
  if (Math.abs(after - before) < 0.005 && wasAbsolute !== isAbsolute && after > 0.5)
    return isAbsolute ? ", now certain" : wasAbsolute ? ", no longer certain" : "";
  if (before === 0 || after === 0) return "";
  const factor = after / before;
  const named = Object.entries({ twice: 2, half: 1 / 2, "a third": 1 / 3, "a quarter": 1 / 4 }).find(
    ([, near]) => Math.abs(factor / near - 1) < 0.015,
  );
  if (named) return `, ${named[0]} as often`;
  if (factor >= 1.5) return `, ${sayNumber(factor, 0, 2)} times as often`;
  if (factor < 0.2) return `, ${sayNumber(1 / factor, 0, 2)} times rarer`;
  return Math.abs(factor - 1) < 0.005
    ? ""
    : `, ${Math.round(100 * Math.abs(factor - 1))}% ${factor > 1 ? "more" : "less"} often`;
}

function sayChanceOf(event: Gap["event"], { souls }: Terms): string {
  if (event.kind === "counted") return `the share of ${souls} counted`;
  return `the chance of ${event.kind === "is" ? `exactly ${event.value}` : `${event.value} or less`}`;
}

function sayMoved({ before, after, measure, evidence }: Move, terms: Terms): string {
  const { gap, error } = evidence;
  const detail = gap && `${sayChanceOf(gap.event, terms)} goes from ${sayBoth(gap.before, gap.after, true, gap.error)}`;
  if (before === null || after === null)
    return (
      detail ??
      (before === null ? `some ${terms.souls} are now counted, where none was` : `no ${terms.soul} is counted any more`)
    );
  if (measure === "chance")
    return detail && gap.event.kind === "counted"
      ? detail
      : sayBoth(before, after, true, error) + sayFactor(before, after, evidence);
  const isLevel = Math.abs(after - before) <= 2 * error + 1e-9 * Math.max(1, Math.abs(before));
  return detail && isLevel
    ? `the mean stays at ${sayNumber(after, error)}, but ${detail}`
    : `mean ${sayBoth(before, after, false, error)}`;
}

/** A move as the library and the JSON give it. */
export type WordedMove<T extends Move = Move> = Omit<T, "aspect" | "evidence"> & {
  /** "Rises as a zombie: 16.7% to 33.3%, twice as often". */
  words: string;
};

export function wordMove<T extends Move>(move: T, terms: Terms): WordedMove<T> {
  const { aspect: _aspect, evidence: _evidence, ...rest } = move;
  return { ...rest, label: saySubject(move, terms), words: `${saySubject(move, terms)}: ${sayMoved(move, terms)}` };
}

export interface WordedComparison extends Omit<Comparison, "moves" | "noise" | "added" | "removed"> {
  moves: (WordedMove & { answers: [WordedAnswer, WordedAnswer] })[];
  noise: WordedMove[];
  added: string[];
  removed: string[];
  /** The two systems as a reader would know them, and what they have in common. */
  titles: { from: string; to: string; common: string };
}

function sayMetric(metric: Metric, terms: Terms): string {
  const label = saySubject(metric, terms);
  if (metric.kind === "party") return `party (${label})`;
  return `${metric.aspect.isDeck ? "deck" : metric.kind} ${metric.name}${label === plainName(metric.name) ? "" : ` (${label})`}`;
}

export const wordComparison = (
  { moves, noise, added, removed, ...rest }: Comparison,
  titles: WordedComparison["titles"],
): WordedComparison => ({
  ...rest,
  titles,
  moves: moves.map((move) => ({
    ...wordMove(move, termsOf(rest)),
    answers: [wordAnswer(move.answers[0]), wordAnswer(move.answers[1])],
  })),
  noise: noise.map((move) => wordMove(move, termsOf(rest))),
  added: added.map((metric) => sayMetric(metric, termsOf(rest))),
  removed: removed.map((metric) => sayMetric(metric, termsOf(rest))),
});

export function comparisonAsText({
  from,
  to,
  lives,
  party,
  words: own,
  moves,
  noise,
  unchanged,
  added,
  removed,
  plays,
}: WordedComparison): string {
  const list = (opening: string, items: string[]) => (items.length > 0 ? [`${opening}: ${items.join("; ")}.`] : []);
  const lines = [
    ...moves.map(({ words, method }) => `- ${words}${method === "simulated" ? " (simulated)" : ""}`),
    ...(moves.length === 0 ? ["Nothing that they share moved."] : []),
    ...list(`Only in ${to}`, added),
    ...list(`Only in ${from}`, removed),
    ...list(
      "Simulated, and no further apart than dice can explain",
      noise.map(({ label }) => label),
    ),
    ...(unchanged > 0
      ? [`${unchanged} ${moves.length > 0 ? "other " : ""}figure${unchanged === 1 ? " is" : "s are"} the same.`]
      : []),
  ];
  const [before, after] = [plays.from, plays.to].map((play) => sayPlay({ play }));
  const sides =
    before === after ? `From ${from} to ${to}${after}` : `From ${from}${before && `${before},`} to ${to}${after}`;
  return [`${sides}, after ${sayLives(lives, termsOf({ party, words: own }))}`, ...lines.map((line) => `  ${line}`)]
    .map(printable)
    .join("\n");
}
