import { refuse } from "../language/diagnostic.js";
import { grouped, LIMITS } from "../language/limits.js";
import { linesOf } from "../language/outline.js";
import { chancePoints, meanOf, type Reading } from "./readings.js";

// The format of `NAME.odds.json`. `docs/guarding.md` describes it.

const FORMAT = "bardo-odds";
const VERSION = 2;

/** An exact mean or chance; `"none"` if no soul is counted; a whole figure if one number will not do; `null` if there is none. */
export type SavedValue = number | "none" | Reading | null;

export interface SavedOdds {
  /** Format 1 rounds tiny chances to 0, and has no simulated figures under settings. */
  version: number;
  horizons: number[];
  /** Such as "fate zombie" or "variant campaign". */
  names: string[];
  /** By variant ("" for none), then by question. Each variant holds all its figures. */
  variants: Map<string, Map<string, Reading>>;
  /** Answers to `questions`, by one changed setting. */
  settings: { questions: string[]; rows: Map<string, SavedValue[]> };
}

const DEFAULT = "(default)";
/** Decimals of a percentage. */
const DECIMALS = { exact: 9, simulated: 2 };
const PARTS = 10_000;
/** A distribution with more than `most` values is saved in steps of cumulative chance. */
const STEPS = { variant: { most: 1_500, size: 0.001 }, setting: { most: 12, size: 0.1 } };
type Steps = typeof STEPS.variant;

interface Entry {
  souls?: number;
  counted?: number;
  chance?: number;
  unproved?: true;
  mean?: number;
  coarse?: true;
  spread?: string;
}

const round = (value: number, decimals: number) => Number(value.toFixed(decimals)) + 0;

/** `"3: 2500 5000; 9: 2500"`: parts in 10,000 for a run of values from each start. Cumulative chances are rounded, so errors do not add up. */
function spreadText({ points }: Reading, decimals: number, step: number): string {
  let [text, written, next] = ["", 0, NaN];
  points.forEach(([value, atMost], index) => {
    const gain = round(round(PARTS * atMost, decimals) - written, decimals);
    if (gain <= 0 || (gain < PARTS * step && index < points.length - 1)) return;
    const digits = gain.toFixed(decimals).replace(/\.0+$|(?<=\.\d*[1-9])0+$/, "");
    text += value === next ? ` ${digits}` : `${text && "; "}${value}: ${digits}`;
    [written, next] = [round(written + gain, decimals), value + 1];
  });
  return text;
}

/** Rounds a share of `whole`, but never to none or all of it. */
function roundWithin(value: number, whole: number, decimals: number): number {
  const rounded = round(value, decimals);
  if (rounded === 0) return Number(value.toPrecision(3)) || 1e-300;
  return rounded === whole ? Math.min(round(value, 9), whole * 0.999_999_999_99) : rounded;
}

function entryOf(reading: Reading, steps: Steps): Entry {
  const { souls, share, points, chance, isAbsolute, isEmpty, coarseness } = reading;
  const isExact = souls === undefined;
  const decimals = isExact ? DECIMALS.exact : DECIMALS.simulated;
  // A share is kept to whole souls, since it sets how far the rest can be trusted.
  const counted =
    points.length === 0 ? 0 : round(100 * share, isExact ? decimals : 6) || roundWithin(100 * share, 100, 0);
  const head = { ...(!isExact && { souls }), ...(share < 1 && { counted }) };
  const unless = (isProved: boolean | undefined) => isExact && !isProved && ({ unproved: true } as const);
  if (points.length === 0) return { ...head, ...unless(isEmpty) };
  if (chance !== undefined)
    return isAbsolute === false
      ? { ...head, chance: roundWithin(100 * chance, 100, decimals) }
      : { ...head, chance: 100 * chance, ...unless(isAbsolute) };
  const coarse = points.length > steps.most || coarseness > 0;
  return {
    ...head,
    mean: round(meanOf(reading), isExact ? 4 : 2),
    ...(coarse && { coarse }),
    spread: spreadText(reading, decimals - 2, coarse ? steps.size - coarseness : 0),
  };
}

function cellOf(value: SavedValue): Entry | number | "none" | null {
  if (typeof value === "number") return round(value, 11);
  if (value === null || value === "none") return value;
  const { souls, chance, isAbsolute } = value;
  if (souls !== undefined || chance === undefined || isAbsolute === undefined) return entryOf(value, STEPS.setting);
  return isAbsolute ? chance : roundWithin(chance, 1, 11);
}

/** One figure a line, and a variant lists only those that differ from the default's. */
export function writeSavedOdds({ horizons, names, variants, settings }: Omit<SavedOdds, "version">): string {
  const json = JSON.stringify;
  const block = (lines: string[], indent: string, brackets = "{}") =>
    lines.length > 0
      ? `${brackets[0]}\n${lines.map((line) => `${indent}  ${line}`).join(",\n")}\n${indent}${brackets[1]}`
      : brackets;
  const lines = (figures: Map<string, Reading>) =>
    [...figures].map(([question, reading]) => `${json(question)}: ${json(entryOf(reading, STEPS.variant))}`);
  const usual = new Set(lines(variants.get("")!));
  const sections = [...variants].map(
    ([name, figures]) =>
      `${json(name || DEFAULT)}: ${block(
        lines(figures).filter((line) => !name || !usual.has(line)),
        "    ",
      )}`,
  );
  const rows = [...settings.rows].map(([name, values]) => `${json(name)}: ${json(values.map(cellOf))}`);
  const fields = {
    format: json(FORMAT),
    version: VERSION,
    horizons: json(horizons),
    names: block(
      names.map((name) => json(name)),
      "  ",
      "[]",
    ),
    variants: block(sections, "  "),
    settingQuestions: block(
      settings.questions.map((question) => json(question)),
      "  ",
      "[]",
    ),
    settings: block(rows, "  "),
  };
  return `${block(
    Object.entries(fields).map(([name, text]) => `"${name}": ${text}`),
    "",
  )}\n`;
}

const RESTORE = "Restore it from version control, or delete it and run `bardo check --update`.";

export function readSavedOdds(text: string, file: string): SavedOdds {
  const lines = linesOf(text);
  const marker = lines.findIndex((line) => /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/.test(line));
  if (marker >= 0)
    refuse(
      "The saved odds have a merge conflict in them.",
      { file, line: marker + 1, column: 1, length: 7, source: lines[marker]! },
      "Take either side's whole file, then run `bardo check --update`.",
    );
  const damaged = (cause: string): never => refuse(`${file} is damaged: ${cause}.`, undefined, RESTORE);
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    damaged(`it is not JSON (${(error as Error).message.slice(0, 100)})`);
  }

  const need = <T>(value: unknown, test: (value: unknown) => value is T, what: string): T =>
    test(value) ? value : damaged(`${what} is missing or wrong`);
  const top = need(data, isObject, "its content");
  if (top.format !== FORMAT) damaged(`it does not say "format": "${FORMAT}"`);
  const version = need(top.version, isCount, "its version");
  if (version > VERSION)
    refuse(
      `${file} is in format ${grouped(version)}, from a newer Bardo; this one reads format ${VERSION}.`,
      undefined,
      "Upgrade Bardo.",
    );

  const figureIn = (entry: unknown, steps: Steps, what: string) =>
    readingFrom(entry, steps, version) ?? damaged(`the figure for ${what} does not add up`);
  const sections = need(top.variants, isObject, '"variants"');
  const figuresOf = (name: string) =>
    Object.entries(need(sections[name], isObject, `the variant ${name}`)).map(
      ([question, entry]): [string, Reading] => [question, figureIn(entry, STEPS.variant, `${question} in ${name}`)],
    );
  const usual = figuresOf(DEFAULT);
  const questions = need(top.settingQuestions, listOf(isText), '"settingQuestions"');
  const isRow = (row: unknown): row is (SavedValue | object)[] =>
    Array.isArray(row) &&
    row.length === questions.length &&
    row.every((one) => one === null || one === "none" || isNumber(one) || isObject(one));
  const horizons = need(top.horizons, listOf(isCount), '"horizons"');
  if (horizons.length === 0 || horizons.length > 10 || horizons.some((lives) => lives > LIMITS.lives))
    damaged('"horizons" is wrong');
  const held = new Set(usual.map(([question]) => question));
  const gauges = ["chance(alive)", ...[...held].map((question) => question.replace(/ after \d+$/, ""))];
  const lacking = gauges
    .flatMap((gauge) => horizons.map((lives) => `${gauge} after ${lives}`))
    .find((one) => !held.has(one));
  if (lacking) damaged(`it lacks ${lacking}`);
  return {
    version,
    horizons,
    names: need(top.names, listOf(isText), '"names"'),
    variants: new Map(
      Object.keys(sections).map((name) => [name === DEFAULT ? "" : name, new Map([...usual, ...figuresOf(name)])]),
    ),
    settings: {
      questions,
      rows: new Map(
        Object.entries(need(top.settings, isObject, '"settings"')).map(([name, row]) => [
          name,
          need(row, isRow, `the row for ${name}`).map((cell, at) =>
            isObject(cell) ? figureIn(cell, STEPS.setting, `${questions[at]} with ${name}`) : (cell as SavedValue),
          ),
        ]),
      ),
    },
  };
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value: unknown): value is string => typeof value === "string";
const isNumber = (value: unknown): value is number => Number.isFinite(value);
const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) > 0;
const isPercent = (value: unknown): value is number => isNumber(value) && value >= 0 && value <= 100;
const listOf =
  <T>(test: (value: unknown) => value is T) =>
  (value: unknown): value is T[] =>
    Array.isArray(value) && value.every(test);

/** Whether a saved chance is exactly 0 or 1, where that is known. */
export const absoluteIf = (chance: number, isProved: boolean): boolean | undefined =>
  chance > 0 && chance < 1 ? false : isProved || undefined;

function readingFrom(entry: unknown, steps: Steps, version: number): Reading | undefined {
  if (!isObject(entry)) return undefined;
  const { souls, counted = 100, chance, unproved, spread, coarse } = entry;
  if (!isPercent(counted) || !(souls === undefined || isCount(souls))) return undefined;
  const rounding = 10 ** -(souls === undefined ? DECIMALS.exact : DECIMALS.simulated) / 200;
  const isProved = version > 1 && souls === undefined && unproved !== true;
  const reading: Reading = {
    souls,
    share: counted / 100,
    points: [],
    rounding,
    coarseness: coarse === true ? steps.size : 0,
    isEmpty: counted > 0 ? false : isProved || undefined,
  };
  if (counted === 0) return reading;
  if (isPercent(chance))
    return {
      ...reading,
      points: chancePoints(chance / 100),
      chance: chance / 100,
      isAbsolute: absoluteIf(chance / 100, isProved),
    };
  if (!isText(spread)) return undefined;
  let atMost = 0;
  for (const run of spread.split("; ")) {
    const [start, ...gains] = run.split(/:? /).map(Number) as [number, ...number[]];
    if (
      !Number.isInteger(start) ||
      start <= (reading.points.at(-1)?.[0] ?? -Infinity) ||
      !gains.every((gain) => gain > 0)
    )
      return undefined;
    gains.forEach((gain, index) => reading.points.push([start + index, (atMost += gain / PARTS)]));
  }
  return Math.abs(atMost - 1) <= 2 * rounding + 1e-12 ? reading : undefined;
}
