import { meanOf, type Measurement } from "./measurement.js";
import {
  DECIMALS,
  DEFAULT_VARIANT,
  type Entry,
  FORMAT,
  PARTS,
  type SavedOdds,
  type SavedValue,
  STEPS,
  type Steps,
  VERSION,
} from "./saved-odds.js";

const round = (value: number, decimals: number) => Number(value.toFixed(decimals)) + 0;

/** `"3: 2500 5000; 9: 2500"`: parts in 10,000 for a run of values from each start. Cumulative chances are rounded, so errors do not add up. */
function spreadText({ points }: Measurement, decimals: number, step: number): string {
  let text = "";
  let written = 0;
  let next = NaN;
  points.forEach(([value, atMost], index) => {
    const gain = round(round(PARTS * atMost, decimals) - written, decimals);
    if (gain <= 0 || (gain < PARTS * step && index < points.length - 1)) return;
    const digits = gain.toFixed(decimals).replace(/\.0+$|(?<=\.\d*[1-9])0+$/, "");
    text += value === next ? ` ${digits}` : `${text && "; "}${value}: ${digits}`;
    written = round(written + gain, decimals);
    next = value + 1;
  });
  return text;
}

/** Rounds a share of `whole`, but never to none or all of it. */
function roundWithin(value: number, whole: number, decimals: number): number {
  const rounded = round(value, decimals);
  if (rounded === 0) return Number(value.toPrecision(3)) || 1e-300;
  return rounded === whole ? Math.min(round(value, 9), whole * 0.999_999_999_99) : rounded;
}

function entryOf(measurement: Measurement, steps: Steps): Entry {
  const { souls, share, points, chance, isAbsolute, isEmpty, coarseness } = measurement;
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
    mean: round(meanOf(measurement), isExact ? 4 : 2),
    ...(coarse && { coarse }),
    spread: spreadText(measurement, decimals - 2, coarse ? steps.size - coarseness : 0),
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
  const lines = (figures: Map<string, Measurement>) =>
    [...figures].map(([question, measurement]) => `${json(question)}: ${json(entryOf(measurement, STEPS.variant))}`);
  const usual = new Set(lines(variants.get("")!));
  const sections = [...variants].map(
    ([name, figures]) =>
      `${json(name || DEFAULT_VARIANT)}: ${block(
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
