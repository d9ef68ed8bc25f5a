import type { Answer } from "../answer/answer.js";
import { countsEveryone } from "../lower/lowered-question.js";
import type { Play } from "../play/played.js";
import { grouped } from "../text/numbers.js";
import { listing, termsFor } from "../text/words.js";
import { sayCode, sayName, type Voice } from "./describe.js";

// Numbers as a designer would say them, with only the digits that are known.

const NEARLY_CERTAIN = "over 99.999999999%";
const MOST_DECIMALS = 15;
const decimalsFor = (size: number) => Math.min(MOST_DECIMALS, Math.max(0, -Math.floor(Math.log10(size))));

function withDecimals(value: number, decimals: number, trim: boolean): string {
  const [whole, part = ""] = Math.abs(value).toFixed(decimals).split(".") as [string, string?];
  const digits = trim ? part.replace(/0+$/, "") : part;
  return `${value < 0 && /[1-9]/.test(whole + part) ? "-" : ""}${grouped(Number(whole))}${digits && `.${digits}`}`;
}

/** To `digits` significant digits, or fewer if `error` hides them. */
export function sayNumber(value: number, error = 0, digits = 4): string {
  if (value !== 0 && Math.abs(value) < 1e-9 && error < Math.abs(value)) return value.toExponential(1);
  const wanted =
    value === 0 ? 0 : Math.min(MOST_DECIMALS, Math.max(0, digits - 1 - Math.floor(Math.log10(Math.abs(value)))));
  const known = error > 0 ? decimalsFor(error) : Infinity;
  const isRound = known > wanted + 3 && Math.abs(Number(value.toFixed(wanted)) - value) <= 1e-9 * Math.abs(value);
  return withDecimals(value, Math.min(wanted, known), isRound);
}

/** Never `0%` or `100%` for a chance that is neither. */
export function sayPercent(chance: number, error = 0): string {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? "0%" : "100%";
  const rest = 100 * (1 - chance);
  if (rest < 1e-9) return NEARLY_CERTAIN;
  const digits = rest < 1 ? 3 + decimalsFor(rest) : chance < 0.01 ? 2 : 3;
  return `${sayNumber(100 * chance, Math.min(100 * error, 100 * chance, rest), digits)}%`;
}

/** "1 in 6", "about 3 in 5"; nothing for a chance that no small ratio comes near. `fraction` is the chance itself, if known. */
export function sayRatio(chance: number, error = 0, fraction?: string): string | undefined {
  if (!(chance > 1e-15 && chance < 1) || error > chance / 2) return undefined;
  // Doubles can tell a true "1 in N" from a near one only while N is modest.
  const isExactly = (hits: number, of: number) =>
    fraction
      ? fraction === `${hits}/${of}`
      : of <= 1e6 && error < 1e-13 * chance && Math.abs(hits / of / chance - 1) < 1e-13;
  const phrase = (hits: number, of: number) =>
    `${isExactly(hits, of) ? "" : "about "}${grouped(hits)} in ${grouped(of)}`;
  const denominators = Array.from({ length: 19 }, (_, index) => index + 2);
  const isNear = (of: number) =>
    Math.abs(Math.round(chance * of) / of - chance) <= 0.015 * Math.min(chance, 1 - chance);
  const of =
    denominators.find((one) => isExactly(Math.round(chance * one), one)) ?? denominators.slice(0, 9).find(isNear);
  if (of) return phrase(Math.round(chance * of), of);
  const rare = 1 / Math.min(chance, 1 - chance);
  if (rare < 8) return undefined;
  const whole = Math.round(rare);
  const rounded = isExactly(chance < 0.5 ? 1 : whole - 1, whole) ? whole : Math.round(Number(rare.toPrecision(2)));
  if (chance < 0.5) return phrase(1, rounded);
  return rounded <= 100 ? phrase(rounded - 1, rounded) : `all but about 1 in ${grouped(rounded)}`;
}

/** Rounded away from the middle, so that the interval said holds the true one. */
function sayBound(value: number, width: number, side: "low" | "high", scale: number): string {
  const decimals = Math.min(
    MOST_DECIMALS,
    decimalsFor(width * scale) + (width * scale * 10 ** decimalsFor(width * scale) < 3 ? 1 : 0),
  );
  const shifted = value * scale * 10 ** decimals;
  const rounded = side === "low" ? Math.floor(shifted + 1e-9) : Math.ceil(shifted - 1e-9);
  return (
    withDecimals(rounded / 10 ** decimals, decimals, Number.isInteger(value * scale) || width === value) +
    (scale === 100 ? "%" : "")
  );
}

export interface Bounds {
  value?: number | null | undefined;
  low?: number | undefined;
  high?: number | undefined;
  /** For a chance that shows as 0 or 1: that it is known to be neither. */
  isNeither?: boolean | undefined;
}

/** "16.7%", "under 0.0004%", "at least 31", "unknown". */
export function sayFigure({ value, low, high, isNeither }: Bounds, isChance: boolean): string {
  if (isNeither && value === 1) return NEARLY_CERTAIN;
  const scale = isChance ? 100 : 1;
  if (value === null || value === undefined) {
    if (low !== undefined && high !== undefined) {
      // A bound far nearer to 0 than to the other keeps its own digits.
      const widthAt = (bound: number) => Math.min(high - low, Math.abs(bound) || Infinity) || Math.abs(high) / 1e3 || 1;
      return `between ${sayBound(low, widthAt(low), "low", scale)} and ${sayBound(high, widthAt(high), "high", scale)}`;
    }
    if (low !== undefined) return `at least ${sayBound(low, Math.abs(low) / 10 || 1, "low", scale)}`;
    return high === undefined ? "no answer" : `at most ${sayBound(high, Math.abs(high) / 10 || 1, "high", scale)}`;
  }
  const error = ((high ?? value) - (low ?? value)) / 2;
  if (!isChance) return sayNumber(value, error, Math.abs(value) < 1 ? 3 : 4);
  if (value === 0 ? high! > 0 : value < 1e-12 && error > value / 4)
    return `under ${sayBound(Math.max(high!, 1e-16), Math.max(high!, 1e-16), "high", scale)}`;
  if (value === 1 && low! < 1)
    return low! > 1 - 1e-11 ? sayPercent(low!) : `over ${sayBound(low!, 1 - low!, "low", scale)}`;
  return sayPercent(value, error);
}

export function sayInterval({ low, high }: { low: number; high: number }, isChance: boolean): string {
  const scale = isChance ? 100 : 1;
  const width = high - low || Math.abs(high) / 1e3 || 1;
  return `${sayBound(low, width, "low", scale)} to ${sayBound(high, width, "high", scale)}`;
}

/** "16.7%, 1 in 6". */
export function sayAnswer(answer: Answer): string {
  const { value, low = 0, high = 0, statistic } = answer;
  const ratio =
    statistic === "chance" && typeof value === "number"
      ? sayRatio(value, (high - low) / 2, answer.fraction)
      : undefined;
  return sayWorth(answer, statistic === "chance") + (ratio ? `, ${ratio}` : "");
}

/** How to put an answer's names into words. */
export const voiceOf = ({ words, labels, population }: Answer): Voice => ({ words, labels, party: population.of });

/** "all souls", "souls that recorded “Days” in life 1, still alive". */
export const sayPopulation = (answer: Answer): string => sayWho(answer, false);

/** Along a curve, no one life is named. */
export function sayWho(answer: Answer, isCurve: boolean): string {
  const { records, given, isLiving } = answer.population;
  const { souls, life, stillAlive } = termsFor(answer);
  const named = records.map((name) => `“${sayName(name, voiceOf(answer))}”`);
  const clauses = [
    ...(records.length > 0
      ? [`that recorded ${listing(named)} in ${isCurve ? `that ${life}` : `${life} ${answer.after}`}`]
      : []),
    ...(given === undefined ? [] : [isLiving ? stillAlive : `where ${sayCode(given, voiceOf(answer))}`]),
  ];
  return clauses.length > 0 ? `${souls} ${clauses.join(", ")}` : `all ${souls}`;
}

/** "all souls", "souls still alive (83.3% of all)". */
export const sayCounted = (answer: Answer): string => sayCountedAt(answer, "");

/** The same, with `when` after the share. */
export function sayCountedAt(answer: Answer, when: string): string {
  const { population, share, souls } = answer;
  if (countsEveryone(population)) return sayPopulation(answer);
  const error = souls ? Math.sqrt((share * (1 - share)) / souls) * 2 : 0;
  // Those that outlive a simulated `ever` are not counted, though they might have been.
  const isOpen = [answer.cause, ...(answer.caveats ?? [])].some((remark) => remark?.code === "outlived");
  return `${sayPopulation(answer)} (${isOpen ? "at least " : ""}${sayPercent(share, error)} of all${when})`;
}

/** "exact", "simulated, 1,000,000 souls, seed 1". */
export const sayEngine = (answer: Pick<Answer, "method" | "souls" | "seed" | "population" | "words">): string =>
  answer.method === "exact"
    ? "exact"
    : `simulated, ${grouped(answer.souls!)} ${termsFor(answer).trials}, seed ${answer.seed}`;

/** ", under usual play"; nothing on rules with no decision. */
export function sayPlay({ play, question }: { play?: Play | undefined; question?: string }): string {
  if (!play) return "";
  if (play.how === "usual") return ", under usual play";
  return play.aim === question ? ", under best play" : `, under best play for ${play.aim}`;
}

/** The engine, and how any decisions were made. */
export const sayMethod = (
  answer: Pick<Answer, "method" | "souls" | "seed" | "play" | "population" | "words">,
): string => sayEngine(answer) + sayPlay(answer);

/** A figure that may be infinite. */
export function sayWorth(worth: Bounds & Pick<Answer, "infinite">, isChance: boolean): string {
  if (worth.infinite) return worth.infinite === "above" ? "infinite" : "minus infinity";
  return sayFigure(worth, isChance);
}
