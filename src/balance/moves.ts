import { sayNumber, sayPercent } from "../questions/say.js";
import type { Gauge } from "./gauges.js";
import { type Gap, meanOf, type Reading } from "./readings.js";

/** A figure that differs between two sets of rules. */
export interface Move {
  kind: Gauge["kind"];
  name: string;
  label: string;
  question: string;
  /** A chance, or a mean; `null` where no soul is counted. */
  measure: "chance" | "mean";
  before: number | null;
  after: number | null;
  /** The biggest change in the chance of anything about it. Moves are ranked by this. */
  size: number;
  /** Whether it is more than dice can explain. */
  isReal: boolean;
  method: "exact" | "simulated";
  /** "Rises as a zombie: 16.7% to 33.3%, twice as often". */
  words: string;
}

/** Both numbers, with enough digits to tell them apart. */
function sayBoth(before: number, after: number, isChance: boolean, error: number): string {
  const say = (value: number) => (isChance ? sayPercent(value, error) : sayNumber(value, error));
  if (say(before) !== say(after) || before === after || error > Math.abs(after - before))
    return `${say(before)} to ${say(after)}`;
  const scale = isChance ? 100 : 1;
  const decimals = Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(Math.abs(after - before) * scale))));
  return [before, after].map((value) => (value * scale).toFixed(decimals) + (isChance ? "%" : "")).join(" to ");
}

function sayFactor(before: number, after: number, [was, now]: [Reading, Reading]): string {
  if (now.isAbsolute && after === 0) return ", no longer possible";
  if (was.isAbsolute && before === 0) return ", newly possible";
  if (Math.abs(after - before) < 0.005 && was.isAbsolute !== now.isAbsolute && after > 0.5)
    return now.isAbsolute ? ", now certain" : was.isAbsolute ? ", no longer certain" : "";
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

function sayEvent(event: Gap["event"]): string {
  if (event.kind === "counted") return "the share of souls counted";
  return `the chance of ${event.kind === "is" ? `exactly ${event.value}` : `${event.value} or less`}`;
}

/** Two standard errors of a chance in these readings. */
const errorOf = (chance: number, ...readings: Reading[]) =>
  Math.max(
    ...readings.map(({ souls = Infinity, share }) => 2 * Math.sqrt((chance * (1 - chance)) / (souls * share)) || 0),
  );

function meanError(reading: Reading): number {
  const squares = meanOf({ ...reading, points: reading.points.map(([value, atMost]) => [value * value, atMost]) });
  return (
    2 * Math.sqrt(Math.max(0, squares - meanOf(reading) ** 2) / ((reading.souls ?? Infinity) * reading.share)) || 0
  );
}

/** `means` stand in for the readings' own, where they are known better. */
export function describeMove(
  gauge: Gauge,
  question: string,
  readings: [Reading, Reading],
  gap: Gap,
  means?: [number | null, number | null],
): Move {
  const { kind, name, label } = gauge;
  const [before, after] =
    means ??
    (readings.map((reading) => reading.chance ?? (reading.points.length > 0 ? meanOf(reading) : null)) as [
      number | null,
      number | null,
    ]);
  const isExact = readings.every(({ souls }) => souls === undefined);
  const detail = `${sayEvent(gap.event)} goes from ${sayBoth(gap.before, gap.after, true, errorOf(gap.after, ...readings))}`;
  let words: string;
  if (before === null || after === null) words = detail;
  else if (!gauge.mean)
    words =
      gap.event.kind === "counted"
        ? detail
        : sayBoth(before, after, true, errorOf(after, ...readings)) + sayFactor(before, after, readings);
  else {
    const error = Math.max(...readings.map(meanError));
    const isLevel = Math.abs(after - before) <= 2 * error + 1e-9 * Math.max(1, Math.abs(before));
    words = isLevel
      ? `the mean stays at ${sayNumber(after, error)}, but ${detail}`
      : `mean ${sayBoth(before, after, false, error)}`;
  }
  const size = Math.abs(gap.after - gap.before);
  return {
    kind,
    name,
    label,
    question,
    measure: gauge.mean ? "mean" : "chance",
    before,
    after,
    size,
    isReal: gap.isReal,
    method: isExact ? "exact" : "simulated",
    words: `${label}: ${words}`,
  };
}

export const biggestFirst = (a: { size: number }, b: { size: number }): number => Math.round((b.size - a.size) * 1e12);
