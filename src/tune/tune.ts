import type { Answer } from "../answer/answer.js";
import { answersOf, type JobOptions } from "../answer/jobs.js";
import { DEFAULTS, needWhole } from "../answer/options.js";
import { type Diagnostic, Problems, refuse } from "../language/diagnostic.js";
import { parseGoals } from "../language/parse-claim.js";
import { parseWhole } from "../language/parse-question.js";
import { namedOf, type Question } from "../language/syntax.js";
import type { System } from "../system/system.js";
import {
  axesOf,
  type Axis,
  countPoints,
  everyPoint,
  fixedSettings,
  type Point,
  printSettings,
  settingsAt,
  type SettingsOf,
} from "./axes.js";
import { answerPoints, methodFor } from "./cells.js";
import { compareMerit, type Merit, meritOf, printGoal, questionsOf } from "./goals.js";
import { searchBestFirst } from "./search.js";

export interface TuneOptions extends JobOptions {
  /** Each is `NAME` or `NAME=VALUES`. By default, every setting that has an `in` list and is not fixed. */
  over?: readonly string[] | undefined;
  /** How many candidates to give (5 by default). */
  top?: number | undefined;
}

export interface Candidate {
  settings: SettingsOf;
  /** Whether it meets every goal. A bare `is` asks for the nearest, and is always met. */
  met: boolean;
  /** One for each goal, and then one for each question that a goal is compared with. */
  answers: Answer[];
}

export interface Tuning {
  goals: string[];
  axes: Axis[];
  /** Best first. */
  candidates: Candidate[];
  tried: number;
  /** How many combinations there are; more than `tried` if the search was not complete. */
  space: number;
  /** Combinations under which the rules are faulty. */
  skipped: { settings: SettingsOf; diagnostic: Diagnostic }[];
  /** The seed on which simulated candidates were rolled again. */
  confirmedWith?: number;
}

/** Spaces up to `full` are searched in full, and larger ones at that many points. */
const POINTS = { solved: 2_000, rolled: 400 };
/** Simulated points are screened with few souls, and only the best rolled in full. */
const SCREENING_SOULS = 2 ** 15;
const FINALISTS = 16;

interface Scored extends Candidate, Merit {
  point: Point;
  change: number;
}

const spelling = (text: string) => text.toLowerCase().replace(/\s+/g, "").replace(/\b1d/g, "d");

/** 1 for each setting that moves, and up to 1 more by how far along its list. */
function changeOf({ values, today }: Axis, index: number): number {
  const home = values.findIndex((value) => spelling(value) === spelling(today));
  if (home === index) return 0;
  const span = Math.abs(Number(values.at(-1)) - Number(values[0]));
  const far =
    home >= 0 ? Math.abs(index - home) / values.length : Math.abs(Number(values[index]) - Number(today)) / (span + 1);
  return 1 + (Number.isNaN(far) ? 0.5 : far / (1 + far));
}

const byMerit = (a: Scored, b: Scored) => compareMerit(a, b) || a.change - b.change;

function movableSettings(system: System, questions: Question[]): string[] {
  const fixed = fixedSettings(system, questions);
  return namedOf(system.rules, "setting")
    .filter(({ name, offers }) => offers.length > 0 && !fixed.has(name.key))
    .map(({ name }) => name.text);
}

/** The settings that come closest to the goals, each written `QUESTION is CLAIM`. */
export async function tune(
  system: System,
  texts: string | readonly string[],
  options: TuneOptions = {},
): Promise<Tuning> {
  const problems = new Problems();
  const goals = [texts].flat().flatMap((text) => problems.attempt(() => parseWhole(text, "goal", parseGoals)) ?? []);
  problems.raise();
  const questions = questionsOf(goals);
  const axes = axesOf(system, options.over ?? movableSettings(system, questions), questions);
  if (goals.length === 0) refuse("Tuning needs a goal.", undefined, 'For example, "chance(zombie) is 10%".');
  if (axes.length === 0)
    refuse(
      "There is no setting to move.",
      undefined,
      "Give a `param` an `in` list, or name values with `--over NAME=0..10`.",
      "name-setting",
    );

  const { souls = DEFAULTS.souls, seed = DEFAULTS.seed, top = 5 } = options;
  needWhole("number of candidates", top, 1, POINTS.solved);
  const method = methodFor(system, questions, axes, options);
  const skipped: Tuning["skipped"] = [];
  const score = async (points: Point[], overrides: JobOptions): Promise<Scored[]> => {
    const results = await answerPoints(system, questions, axes, points, { ...options, method, ...overrides });
    return results.flatMap((result, index) => {
      const [point, settings] = [points[index]!, settingsAt(axes, points[index]!)];
      if ("diagnostics" in result) {
        skipped.push({ settings, diagnostic: result.diagnostics[0]! });
        return [];
      }
      const { answers } = result;
      const change = axes.reduce((sum, axis, at) => sum + changeOf(axis, point[at]!), 0);
      return [{ settings, answers, point, change, ...meritOf(goals, answers) }];
    });
  };

  let scored: Scored[] = [];
  let tried = 0;
  const screen = async (points: Point[]) => {
    tried += points.length;
    scored = [
      ...scored,
      ...(await score(points, { souls: Math.min(souls, SCREENING_SOULS), precision: undefined })),
    ].toSorted(byMerit);
  };
  const [space, most] = [countPoints(axes), method === "simulate" ? POINTS.rolled : POINTS.solved];
  const start = axes.map((axis) =>
    axis.values.map((_, index) => index).reduce((a, b) => (changeOf(axis, b) < changeOf(axis, a) ? b : a)),
  );
  await (space <= most
    ? screen(everyPoint(axes))
    : searchBestFirst(axes, start, most, screen, () => scored.map(({ point }) => point)));

  const isRolled = ({ answers }: Scored) => answers.some((answer) => answer.method === "simulated");
  const again = async (some: Scored[], overrides: JobOptions) => [
    ...some.filter((one) => !isRolled(one)),
    ...(await score(
      some.filter(isRolled).map(({ point }) => point),
      overrides,
    )),
  ];
  const finalists = (await again(scored.slice(0, Math.max(top, FINALISTS)), {})).toSorted(byMerit).slice(0, top);
  if (finalists.length === 0)
    answersOf(
      { diagnostics: [skipped[0]!.diagnostic] },
      `every combination tried, such as ${printSettings(skipped[0]!.settings)}`,
    );
  // A winner's own dice flatter it, so what is shown comes from fresh ones. They may demote it, but promote no other.
  const confirmedWith = seed < Number.MAX_SAFE_INTEGER ? seed + 1 : 0;
  const rank = ({ point }: Scored) => finalists.findIndex((one) => one.point === point);
  const confirmed = (await again(finalists, { seed: confirmedWith })).toSorted(
    (a, b) => Number(b.met) - Number(a.met) || rank(a) - rank(b),
  );
  const candidates = confirmed.map(({ settings, met, answers }) => ({ settings, met, answers }));
  return {
    goals: goals.map(printGoal),
    axes,
    candidates,
    tried,
    space,
    skipped,
    ...(finalists.some(isRolled) && { confirmedWith }),
  };
}
