import { sum } from "simple-statistics";
import type { Answer } from "../answer/answer.js";
import { ask, parseQuestions } from "../answer/ask.js";
import type { AskOptions } from "../answer/options.js";
import { BUDGETS } from "../exact/costs.js";
import { showSpans } from "../import/ranges.js";
import { rollOf } from "../import/roll.js";
import { listed, type Roll, type Span } from "../import/table.js";
import { questionOf, sourceOf } from "../language/build-question.js";
import { refuse } from "../language/diagnostic.js";
import { namedValues, sayValue } from "../output/answers.js";
import { reasonOf } from "../output/causes.js";
import { plainName, sayAsked, sayHorizon } from "../output/describe.js";
import { voiceOfRules } from "../output/in-force.js";
import { sayCounted, sayMethod, sayNumber, sayPercent } from "../output/numbers.js";
import { saySubject } from "../output/subjects.js";
import { catalogueOf } from "../system/catalogue.js";
import { outlineOf } from "../system/outline.js";
import type { System } from "../system/system.js";
import { grouped } from "../text/numbers.js";
import { termsOf, withArticle } from "../text/words.js";
import { apportion, areEqual } from "./apportion.js";
import type { PrintedRow, PrintedTable } from "./printed.js";

// A whole process as one roll.

export interface CollapseOptions extends AskOptions {
  /** A `distribution`; or `true`, for the fates after `lives`. */
  collapse: string | true;
  /** d100 by default. */
  die?: string | undefined;
  lives?: number | "ever" | undefined;
  /** Keeps outcomes that are too rare for a face, through further rolls. */
  keepRare?: boolean | undefined;
}

interface Share {
  label: string;
  chance: number;
}

const MOST = { outcomes: 2_000, unequalTotals: 120, rolls: 4 };
const ORDINALS = ["first", "second", "third", "fourth"];

async function outcomesOf(
  system: System,
  options: CollapseOptions,
): Promise<{ title: string; shares: Share[]; answers: Answer[] }> {
  const { collapse, lives = 1, ...rest } = options;
  const voice = voiceOfRules(system);
  const terms = termsOf(voice);
  const asked = collapse === true ? undefined : parseQuestions([collapse])[0]!;
  if (asked && (asked.statistic !== "distribution" || asked.from !== undefined))
    refuse(
      "One roll can stand for a `distribution` at one horizon, or for the fates.",
      asked.subject.place,
      `Ask for \`distribution(${sourceOf(asked.subject)})\`, or leave the question out.`,
    );
  const { alive, fates } = catalogueOf(outlineOf(system), { marks: "last", lists: "sum" });
  if (!asked && fates.length === 0)
    refuse(
      "These rules have no fate, so there is nothing to roll for.",
      undefined,
      'Name what the table is for, as in `--collapse "distribution(level)"`.',
    );
  const subjects = [...fates, alive];
  const questions = asked
    ? [asked.isBare && options.lives ? { ...asked, horizon: lives } : asked]
    : subjects.map((subject) => questionOf("chance", subject, lives));
  const answers = await ask(system, questions, {
    work: options.method === "exact" ? undefined : BUDGETS.check,
    ...rest,
    fractions: false,
  });
  const unknown = answers.find((answer) => answer.cause ?? answer.unfinished);
  if (unknown)
    refuse(
      `These odds are not known well enough to roll for. ${reasonOf(unknown) ?? ""}`.trim(),
      undefined,
      "Try `--method exact`, or a fixed horizon.",
    );
  const shares = asked
    ? namedValues(answers[0]!).map(({ value, chance }) => ({
        label: typeof value === "string" ? plainName(value) : sayValue(value),
        chance,
      }))
    : subjects.map((subject, at) => ({ label: saySubject(subject, terms), chance: answers[at]!.value! }));
  if (shares.length > MOST.outcomes)
    refuse(
      `This has ${grouped(shares.length)} outcomes; the limit is ${grouped(MOST.outcomes)}.`,
      undefined,
      "Group them, as in `distribution(min(gold, 20))`.",
    );
  const what = asked ? sayAsked(asked, voice) : `What becomes of ${withArticle(terms.soul)}`;
  return {
    title: `${what}, ${sayHorizon(questions[0]!.horizon, terms)}`,
    shares: shares.filter(({ chance }) => chance > 0),
    answers,
  };
}

/** The outcomes of one roll, each with its number of totals. `next` is what a further roll is for. */
interface Stage {
  rows: (Share & { count: number })[];
  next?: { count: number; chance: number; shares: Share[] };
}

/** The highest totals lead on. What they hold beyond the rare outcomes is taken from the likeliest, and given back on the next roll. */
function stageOf(shares: Share[], { chances }: Roll, mayGoOn: boolean): Stage {
  const counted = (some: Share[], totals: number[]) =>
    apportion(
      some.map(({ chance }) => chance),
      totals,
    ).map((count, at) => ({ ...some[at]!, count }));
  const plain = counted(shares, chances);
  let rare = plain.filter(({ count }) => count === 0);
  while (mayGoOn && rare.length > 0) {
    const needed = sum(rare.map(({ chance }) => chance));
    let [count, reach] = [0, 0];
    while (reach < needed - 1e-12 || count === 0) reach += chances.at(-++count)!;
    const common = shares.filter(({ label }) => !rare.some((one) => one.label === label));
    if (count >= chances.length || common.length === 0) break;
    const likeliest = common.reduce((a, b) => (b.chance > a.chance ? b : a));
    const spare = Math.min(likeliest.chance, Math.max(0, reach - needed));
    const rows = counted(
      common.map((one) => (one === likeliest ? { ...one, chance: one.chance - spare } : one)),
      chances.slice(0, -count),
    );
    const left = [...rare, ...(spare > 1e-12 ? [{ ...likeliest, chance: spare }] : [])];
    const squeezed = rows.filter((row) => row.count === 0 && row.label !== likeliest.label);
    if (squeezed.length === 0)
      return {
        rows,
        next: {
          count,
          chance: needed + spare,
          shares: left.map(({ label, chance }) => ({ label, chance: chance / (needed + spare) })),
        },
      };
    rare = [...rare, ...squeezed];
  }
  return { rows: plain };
}

function rowsOf({ rows, next }: Stage, { values, chances }: Roll, onwards: string): PrintedRow[] {
  let used = 0;
  return [...rows, ...(next ? [{ ...next, label: onwards }] : [])]
    .filter(({ count }) => count > 0)
    .map(({ label, count, chance: trueChance }) => {
      const [from, to] = [used, (used += count)];
      const totals: Span[] = [[values[from]!, values[to - 1]!]];
      const chance = areEqual(chances) ? count / chances.length : sum(chances.slice(from, to));
      return { range: showSpans(totals), label, chance, trueChance, totals };
    });
}

function sayRounding(shares: Share[], rolled: Map<string, number>): string {
  const errorOf = ({ label, chance }: Share) => Math.abs((rolled.get(label) ?? 0) - chance);
  const worst = shares.reduce((a, b) => (errorOf(b) > errorOf(a) + 1e-12 ? b : a));
  if (errorOf(worst) < 1e-12) return "Rounding changes nothing.";
  return `Rounding moves “${worst.label}” most: by ${sayNumber(100 * errorOf(worst), 0, 2)} percentage points, from ${sayPercent(worst.chance)} to ${sayPercent(rolled.get(worst.label) ?? 0)}.`;
}

function sayTooRare(lost: Share[], dice: string, keepRare: boolean | undefined): string[] {
  const named = listed(lost.map(({ label, chance }) => `“${label}” (${sayPercent(chance)})`));
  const remedy = keepRare ? "" : " `--keep-rare` keeps such outcomes through a second roll.";
  return lost.length > 0
    ? [`Too rare for ${keepRare ? "these rolls" : `a face of ${dice}`}, and left out: ${named}.${remedy}`]
    : [];
}

/** One table with the odds of a whole process; with `keepRare`, also those that it leads to. */
export async function collapsedTables(system: System, options: CollapseOptions): Promise<PrintedTable[]> {
  const roll = rollOf(options.die ?? "d100");
  if (roll.values.length < 2 || (!areEqual(roll.chances) && roll.values.length > MOST.unequalTotals))
    refuse(
      `${roll.dice} cannot be shared out.`,
      undefined,
      `Name one die, or a roll with 2 to ${MOST.unequalTotals} totals, as in \`--die d100\` or \`--die 2d6\`.`,
    );
  const { title, shares: given, answers } = await outcomesOf(system, options);
  const shares = given.map((one, at) =>
    given.findIndex(({ label }) => label === one.label) < at ? { ...one, label: `${one.label} (${at + 1})` } : one,
  );
  const tables: PrintedTable[] = [];
  const rolled = new Map<string, number>();
  for (let [left, reach]: [Share[] | undefined, number] = [shares, 1]; left;) {
    const at = tables.length;
    const stage: Stage = stageOf(left, roll, !!options.keepRare && at < MOST.rolls - 1);
    const rows = rowsOf(stage, roll, `Go on to the ${ORDINALS[at + 1]} roll`);
    for (const { label, chance } of rows) rolled.set(label, (rolled.get(label) ?? 0) + reach * chance!);
    tables.push({
      name: at > 0 ? `collapsed-${at + 1}` : "collapsed",
      title: at > 0 ? `The ${ORDINALS[at]} roll` : title,
      roll: roll.dice,
      isDice: true,
      rows,
      notes: [],
    });
    [left, reach] = [stage.next?.shares, reach * rows.at(-1)!.chance!];
  }
  const lost = shares.filter(({ label }) => !rolled.has(label));
  const answer = answers.find(({ method }) => method === "simulated") ?? answers[0]!;
  tables[0]!.tooRare = lost.map(({ label, chance }) => ({ label, trueChance: chance }));
  tables.at(-1)!.notes = [
    sayRounding(shares, rolled),
    ...sayTooRare(lost, roll.dice, options.keepRare),
    `The true chances count ${sayCounted(answer)}; ${sayMethod(answer)}.`,
  ];
  return tables;
}
