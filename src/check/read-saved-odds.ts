import * as v from "valibot";
import { refuse } from "../language/diagnostic.js";
import { linesOf } from "../language/outline.js";
import { grouped } from "../text/numbers.js";
import { chancePoints, type Measurement } from "./measurement.js";
import {
  CONTENT,
  DECIMALS,
  DEFAULT_VARIANT,
  type Entry,
  HEADER,
  PARTS,
  type SavedOdds,
  type SavedValue,
  type Steps,
  STEPS,
  VERSION,
} from "./saved-odds.js";

const RESTORE = "Restore it from version control, or delete it and run `bardo check --update`.";

function refuseConflicts(text: string, file: string): void {
  const lines = linesOf(text);
  const marker = lines.findIndex((line) => /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/.test(line));
  if (marker >= 0)
    refuse(
      "The saved odds have a merge conflict in them.",
      { file, line: marker + 1, column: 1, length: 7, source: lines[marker]! },
      "Take either side's whole file, then run `bardo check --update`.",
    );
}

/** Reads `NAME.odds.json` in any format so far, or says what is wrong with it. */
export function readSavedOdds(text: string, file: string): SavedOdds {
  refuseConflicts(text, file);
  const damaged = (cause: string): never => refuse(`${file} is damaged: ${cause}.`, undefined, RESTORE);
  let data: unknown;
  try {
    data = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    damaged(`it is not JSON (${(error as Error).message.slice(0, 100)})`);
  }
  const parsed = <Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> => {
    const result = v.safeParse(schema, data, { abortEarly: true });
    if (result.success) return result.output;
    const path = result.issues[0].path?.map(({ key }) => JSON.stringify(key)).join(", ");
    return damaged(`${path ?? "its content"} is missing or wrong`);
  };

  const { version } = parsed(HEADER);
  if (version > VERSION)
    refuse(
      `${file} is in format ${grouped(version)}, from a newer Bardo; this one reads format ${VERSION}.`,
      undefined,
      "Upgrade Bardo.",
    );
  const { horizons, names, variants, settingQuestions: questions, settings } = parsed(CONTENT);
  const figureIn = (entry: Entry, steps: Steps, what: string) =>
    measurementFrom(entry, steps, version) ?? damaged(`the figure for ${what} does not add up`);
  const figuresOf = (name: string) =>
    [...(variants.get(name) ?? damaged(`the variant ${name} is missing`))].map(
      ([question, entry]) => [question, figureIn(entry, STEPS.variant, `${question} in ${name}`)] as const,
    );
  const usual = figuresOf(DEFAULT_VARIANT);
  const lacking = lackingFigure(new Set(usual.map(([question]) => question)), horizons);
  if (lacking) damaged(`it lacks ${lacking}`);
  const rows = [...settings].map(([name, row]): [string, SavedValue[]] => {
    if (row.length !== questions.length) damaged(`the row for ${name} is the wrong length`);
    return [
      name,
      row.map((cell, at) =>
        typeof cell === "object" && cell ? figureIn(cell, STEPS.setting, `${questions[at]} with ${name}`) : cell,
      ),
    ];
  });
  return {
    version,
    horizons,
    names,
    variants: new Map(
      [...variants.keys()].map((name) => [
        name === DEFAULT_VARIANT ? "" : name,
        new Map([...usual, ...figuresOf(name)]),
      ]),
    ),
    settings: { questions, rows: new Map(rows) },
  };
}

/** Each figure's key is its question and then its horizon, and it must be there for every horizon. */
function lackingFigure(keys: Set<string>, horizons: number[]): string | undefined {
  const questions = ["chance(alive)", ...[...keys].map((key) => key.replace(/ after \d+$/, ""))];
  return questions
    .flatMap((question) => horizons.map((lives) => `${question} after ${lives}`))
    .find((key) => !keys.has(key));
}

/** Whether a saved chance is exactly 0 or 1, where that is known. */
export const absoluteIf = (chance: number, isProved: boolean): boolean | undefined =>
  chance > 0 && chance < 1 ? false : isProved || undefined;

function measurementFrom(entry: Entry, steps: Steps, version: number): Measurement | undefined {
  const { souls, counted = 100, chance, unproved, spread, coarse } = entry;
  const rounding = 10 ** -(souls === undefined ? DECIMALS.exact : DECIMALS.simulated) / 200;
  const isProved = version > 1 && souls === undefined && !unproved;
  const measurement: Measurement = {
    souls,
    share: counted / 100,
    points: [],
    rounding,
    coarseness: coarse ? steps.size : 0,
    mean: entry.mean,
    isEmpty: counted > 0 ? false : isProved || undefined,
  };
  if (counted === 0) return measurement;
  if (chance !== undefined)
    return {
      ...measurement,
      points: chancePoints(chance / 100),
      chance: chance / 100,
      isAbsolute: absoluteIf(chance / 100, isProved),
    };
  if (spread === undefined) return undefined;
  let atMost = 0;
  for (const run of spread.split("; ")) {
    const [start, ...gains] = run.split(/:? /).map(Number) as [number, ...number[]];
    if (
      !Number.isInteger(start) ||
      start <= (measurement.points.at(-1)?.[0] ?? -Infinity) ||
      !gains.every((gain) => gain > 0)
    )
      return undefined;
    gains.forEach((gain, index) => measurement.points.push([start + index, (atMost += gain / PARTS)]));
  }
  return Math.abs(atMost - 1) <= 2 * rounding + 1e-12 ? measurement : undefined;
}
