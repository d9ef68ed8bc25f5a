import type { Answer } from "../../answer/answer.js";
import { settingsKey } from "../../answer/batch.js";
import { type JobOptions, runJobs } from "../../answer/jobs.js";
import { isVariant } from "../../language/syntax.js";
import { sayCode, sayName, sayVariant, type Voice } from "../../output/describe.js";
import { AS_GIVEN, changesInForce, subtitleOf } from "../../output/in-force.js";
import type { SettingOutline, VariantOutline } from "../../system/outline.js";
import { type Choices, type System, vary } from "../../system/system.js";
import { thinned } from "../../text/lists.js";
import { capital, uncapital } from "../../text/words.js";
import { isWholeNumber } from "../../tune/axes.js";
import { type Figure, type Point, pointOf } from "../figure.js";
import { noteOn } from "../note.js";
import { type Measure, measuresOf } from "./measures.js";
import { differ, distinct, type Survey } from "./survey.js";

// The costly figures: the rules are solved again for each value of a setting, and for each variant.

const MOST = { values: 21, slowValues: 11, probes: 4, fates: 4, others: 2 };
const PROBE_SOULS = 4_000;

const UNCHANGED: Choices = {};

interface Case {
  choices: Choices;
  x: Point["x"];
}

interface Result {
  measure: Measure;
  /** For each case that the rules can run. */
  found: (Case & { answer: Answer })[];
  failed: Point["x"][];
}

/** For each group of cases, each measure's result. All go out at once, so that threads can share them. */
async function measureAll(
  system: System,
  groups: Case[][],
  measures: Measure[],
  options: JobOptions,
): Promise<Result[][]> {
  if (measures.length === 0) return groups.map(() => []);
  const method = measures.some(({ isExact }) => isExact) ? options.method : "simulate";
  const asks = [{ questions: measures.map(({ question }) => question) }];
  // Most lists hold the value as given, which need be solved only once.
  const unique = [...new Set(groups.flat().map(({ choices }) => choices))];
  const jobs = unique.map((choices) => ({ choices, asks }));
  const replies = await runJobs(system, jobs, { ...options, method, fractions: false });
  return groups.map((cases) => {
    const own = cases.map(({ x, choices }) => ({ x, choices, ...replies[unique.indexOf(choices)]! }));
    const failed = own.filter((reply) => !("answers" in reply)).map(({ x }) => x);
    return measures.map((measure, index) => ({
      measure,
      found: own.flatMap((reply) =>
        "answers" in reply ? [{ x: reply.x, choices: reply.choices, answer: reply.answers[index]! }] : [],
      ),
      failed,
    }));
  });
}

/** The same, but a question that the page has answered already, under the same settings, keeps that answer. */
async function measureOnce(
  page: System,
  { told }: Survey,
  ...[system, groups, measures, options]: Parameters<typeof measureAll>
): Promise<Result[][]> {
  const keyOf = (varied: System, { question }: Measure) => `${settingsKey(varied, question)}\n${question.text}`;
  for (const measure of measures) if (measure.surveyed) told.set(keyOf(page, measure), measure.surveyed);
  const results = await measureAll(system, groups, measures, options);
  for (const { measure, found } of results.flat())
    for (const one of found) {
      const key = keyOf(vary(system, one.choices), measure);
      told.set(key, (one.answer = told.get(key) ?? one.answer));
    }
  return results;
}

/** Where the survey met a chain too big to solve, even the small ones are slow. */
const isSolved = (measures: Measure[]) => measures.every(({ isExact }) => isExact);

const answersOf = ({ found }: Result) => found.map(({ answer }) => answer);
const moves = (result: Result) => differ(answersOf(result));

/** How far it moves, in widths of its interval. */
function movement(result: Result): number {
  const known = answersOf(result).filter(({ value }) => typeof value === "number");
  const values = known.map(({ value }) => value!);
  const width = Math.max(1e-9, ...known.map(({ low = 0, high = 0 }) => high - low));
  return (Math.max(...values) - Math.min(...values)) / width;
}

/** The fates that move, or just `alive` if they are too many. A lone fate mirrors `alive`, so the rarer of the two is shown. */
function movingFates(results: Result[]): Result[] {
  const moving = results.filter(moves);
  const peak = (result: Result) => Math.max(...answersOf(result).map(({ value }) => value ?? 0));
  if (moving[0] !== results[0]) return moving.slice(0, MOST.fates);
  if (moving.length === 2) return moving.toSorted((a, b) => peak(a) - peak(b)).slice(0, 1);
  return moving.length > MOST.fates ? moving.slice(0, 1) : moving;
}

function figureOf(results: Result[], own: Pick<Figure, "kind" | "id" | "title" | "subtitle" | "xLabel" | "guide">) {
  const { measure, failed } = results[0]!;
  const left = failed.length > 0 ? ` Left out, since the rules fail there: ${failed.join("; ")}.` : "";
  return {
    ...own,
    note: noteOn(results.flatMap(answersOf), measure.who) + left,
    valueLabel: results.length === 1 ? `${measure.label}: ${uncapital(measure.axis)}` : measure.axis,
    unit: measure.unit,
    series: results.map(({ measure: { label, color }, found }) => ({
      label,
      color,
      points: found.map(({ x, answer }) => pointOf(x, answer)),
    })),
  } satisfies Figure;
}

/** A few values, or any that are not numbers, are named; otherwise they lie along a scale. */
function casesOf({ name, offers, value: given }: SettingOutline, most: number, voice: Voice): Case[] {
  const values = thinned([...new Set(offers)], most);
  const isScale = values.length > 4 && values.every(isWholeNumber);
  return values.map((value) => ({
    x: isScale ? Number(value) : capital(sayCode(value, voice)),
    choices: value === given ? UNCHANGED : { set: [`${name} = ${value}`] },
  }));
}

/** The measure that these cases move most and, if it is a chance, others like it. What a quick simulation misses, the last try solves. */
async function probe(
  system: System,
  cases: Case[],
  measures: Measure[],
  options: JobOptions,
  isLastTry: boolean,
): Promise<Measure[]> {
  const quickly = { ...options, method: "simulate", souls: PROBE_SOULS, precision: undefined } as const;
  let [results] = await measureAll(system, [cases], measures, quickly);
  if (isLastTry && !results!.some(moves))
    [results] = await measureAll(
      system,
      [cases],
      measures.filter(({ isExact }) => isExact),
      options,
    );
  const [first, ...rest] = results!
    .filter(moves)
    .toSorted((a, b) => movement(b) - movement(a))
    .map(({ measure }) => measure);
  const alike = rest.filter(({ axis, unit }) => axis === first!.axis && unit === "chance").slice(0, MOST.probes - 1);
  return measures.filter((measure) => measure === first || alike.includes(measure));
}

/** For each setting, what it does to the fates; failing that, to whatever else it moves most; failing that, nothing. */
export async function settingFigures(
  system: System,
  found: Survey,
  settings: SettingOutline[],
  options: JobOptions,
): Promise<(Figure | undefined)[]> {
  const all = measuresOf(found);
  const fates = found.fates.length > 0 ? all.filter(({ kind }) => kind === "fate") : [];
  const others = all.filter(({ kind }) => kind !== "fate");
  const groups = settings.map((setting) =>
    casesOf(setting, isSolved(all) ? MOST.values : MOST.slowValues, found.voice),
  );
  const onFates = await measureOnce(system, found, system, groups, fates, options);
  const figures = [];
  for (const [index, { name, value, isChoice }] of settings.entries()) {
    const label = sayName(name, found.voice);
    const cases = groups[index]!;
    let results = movingFates(onFates[index]!);
    // The two ends of a list of numbers usually tell.
    for (const count of isChoice || cases.length === 2 ? [MOST.probes] : [2, MOST.probes]) {
      if (results.length > 0) break;
      const moved = await probe(system, thinned(cases, count), others, options, count === MOST.probes);
      results = (await measureOnce(system, found, system, [cases], moved, options))[0]!;
    }
    const isScale = typeof cases[0]!.x === "number";
    const guide = isScale && isWholeNumber(value) ? { at: Number(value), label: `As given: ${value}` } : undefined;
    const own = { id: name, title: `The effect of “${label}”`, subtitle: found.subtitle, xLabel: label, guide };
    figures.push(results.length > 0 ? figureOf(results, { kind: isScale ? "lines" : "bars", ...own }) : undefined);
  }
  return figures;
}

/** The fates under each variant by itself, and the first few other numbers that the variants move. */
export async function variantFigures(
  page: System,
  found: Survey,
  variants: VariantOutline[],
  options: JobOptions,
): Promise<Figure[]> {
  const system = { ...page, changes: page.changes.filter((change) => !isVariant(change)) };
  const own = page.changes.filter(isVariant).map(({ name }) => name.text);
  const cases = distinct(variants).map(({ name, label }): Case => ({ x: label, choices: { variants: [name] } }));
  if (own.length > 1)
    cases.push({
      x: `Together: ${own.map((name) => sayVariant(name, found.voice)).join("; ")}`,
      choices: { variants: own },
    });
  const kept = changesInForce(system);
  const combined =
    kept.length > 0 ? ` Every bar also has this, unless its variant says otherwise: ${kept.join("; ")}.` : "";
  const all = measuresOf(found);
  const fates = all.filter(({ kind }) => kind === "fate");
  const others = all.filter(
    ({ kind, isExact }) => kind !== "fate" && kind !== "lives" && (isExact || !fates[0]!.isExact),
  );

  const measures = [...fates, ...others.slice(0, isSolved(all) ? MOST.others : 1)];
  const everyCase = [{ x: AS_GIVEN, choices: UNCHANGED }, ...cases];
  const results = (await measureOnce(page, found, system, [everyCase], measures, options))[0]!;
  if (!results.some(moves)) {
    const moved = await probe(
      system,
      everyCase,
      all.filter((measure) => !measures.includes(measure)),
      options,
      true,
    );
    results.push(...(await measureOnce(page, found, system, [everyCase], moved.slice(0, MOST.others), options))[0]!);
  }
  const groups = [
    movingFates(results.slice(0, fates.length)),
    ...results.slice(fates.length).map((result) => [result].filter(moves)),
  ];
  return groups
    .filter((group) => group.length > 0)
    .map((group, index) => {
      const given = group[0]!.found.find(({ x }) => x === AS_GIVEN)?.answer.value;
      const figure = figureOf(group, {
        kind: "bars",
        id: index === 0 ? "variants" : `variants-${index + 1}`,
        title: `${group.length > 1 ? `How ${found.terms.souls} end` : group[0]!.measure.label}, under each variant`,
        subtitle: subtitleOf(system),
        xLabel: "Variant",
        guide: group.length === 1 && typeof given === "number" ? { at: given, label: AS_GIVEN } : undefined,
      });
      return { ...figure, note: figure.note + combined };
    });
}
