import { namedOf, type Question } from "../language/syntax.js";
import { countOffers, listOffers } from "../language/settings.js";
import { keyOf } from "../language/words.js";
import type { Answer } from "../questions/answer.js";
import { parseQuestions } from "../questions/ask.js";
import { WORK } from "../questions/solve.js";
import { outlineOf, type System } from "../questions/system.js";
import { answersOf, type BalanceOptions, type Errand, runErrands } from "./errands.js";
import { type Gauge, gaugesOf } from "./gauges.js";
import { biggestFirst, describeMove, type Move } from "./moves.js";
import { chancePoints, gapBetween, meansDiffer, type Reading, readingOf } from "./readings.js";
import { absoluteIf, type SavedOdds, type SavedValue } from "./saved-odds.js";

const HORIZONS = [1, 3, 8];
const SETTINGS_HORIZON = 3;
const MOST_OFFERS = 100;
/** Saving is rare and checking is frequent, so saving rolls more. Together they see a move of 1 point. */
const SOULS = { save: 4_000_000, check: 600_000 };
/** Only what is cheap to solve is saved as exact, and a check allows for rules that were rewritten less tidily. */
const SAVE_WORK = WORK.auto / 3;
/** Far more values than are saved. */
const MOST_VALUES = 50_000;

export interface SavedMove extends Move {
  /** The variant or the setting under which it moved; empty for the default rules. */
  under: string;
}

export interface Drift {
  figures: number;
  moves: SavedMove[];
  added: string[];
  removed: string[];
  /** Figures under listed settings that odds saved in format 1 do not have. */
  lacking: number;
  /** The smallest move that would have been seen in an exact figure, and in a simulated one. */
  sensitivity: { exact?: number; simulated?: number };
}

/** What is measured in a system. */
class Survey {
  readonly gauges: Gauge[];
  readonly variants: string[];
  readonly offers: string[];

  constructor(readonly system: System) {
    const { rules } = system;
    this.gauges = gaugesOf(outlineOf(system), "last");
    this.variants = ["", ...[...rules.variants.keys()].toSorted()];
    this.offers = namedOf(rules, "setting")
      .toSorted((a, b) => (a.name.key < b.name.key ? -1 : 1))
      .flatMap(({ name, offers }) =>
        listOffers(offers, MOST_OFFERS).map((value) => `${name.key} = ${keyOf(value).replace(/\s+/g, " ")}`),
      );
    this.gauges.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || (a.question < b.question ? -1 : 1));
  }

  get names(): string[] {
    const declared = new Set(this.gauges.slice(1).map(({ kind, name }) => `${kind} ${keyOf(name)}`));
    return [...declared, ...this.variants.slice(1).map((variant) => `variant ${variant}`)];
  }

  /** Only some values of a long list are saved, so its length is too. */
  get longLists(): string[] {
    return namedOf(this.system.rules, "setting")
      .filter(({ offers }) => countOffers(offers) > MOST_OFFERS)
      .map(({ name, offers }) => `list of ${countOffers(offers)} values for ${name.key}`)
      .toSorted();
  }

  figures(horizons: number[]): Map<string, Gauge> {
    return new Map(
      this.gauges.flatMap((gauge) => horizons.map((lives) => [`${gauge.question} after ${lives}`, gauge])),
    );
  }

  /** Each gauge as one number. */
  get headlines(): Map<string, Gauge> {
    return new Map(this.gauges.map((gauge) => [`${gauge.mean ?? gauge.question} after ${SETTINGS_HORIZON}`, gauge]));
  }
}

const KINDS: Gauge["kind"][] = ["alive", "fate", "mark", "state", "record"];
const variantChoices = (variant: string) => ({ variants: variant ? [variant] : [] });
const sayUnder = (variant: string) => variant && `variant ${variant}`;

/** Measures everything that `NAME.odds.json` holds. */
export async function surveyOdds(system: System, given: BalanceOptions): Promise<Omit<SavedOdds, "version">> {
  const survey = new Survey(system);
  const options = {
    ...given,
    souls: Math.max(SOULS.save, given.souls ?? 0),
    fractions: false,
    precision: undefined,
    mostValues: MOST_VALUES,
    work: given.method === "exact" ? undefined : SAVE_WORK,
  };
  const texts = [...survey.figures(HORIZONS).keys()];
  const questions = parseQuestions(texts);
  const results = await runErrands(
    system,
    survey.variants.map((variant) => ({ choices: variantChoices(variant), asks: [{ questions }] })),
    options,
  );
  const readings = (variant: string, index: number) =>
    new Map(answersOf(results[index]!, sayUnder(variant)).map((answer, at) => [texts[at]!, readingOf(answer)]));
  const variants = new Map(survey.variants.map((variant, index) => [variant, readings(variant, index)]));

  const headlines = [...survey.headlines];
  const isSolved = (gauge: Gauge) => variants.get("")!.get(wholeFigure(gauge))!.souls === undefined;
  const solvable = headlines.filter(([, gauge]) => isSolved(gauge)).map(([text]) => text);
  const trying = [{ questions: parseQuestions(solvable), options: { souls: 1 } }];
  const solved = await underOffers(system, survey.offers, () => trying, options);
  const exact = solved.map(
    (answers) => new Map(answers.filter(({ method }) => method === "exact").map((one) => [one.question, one])),
  );
  // A simulated mean cannot be compared without assuming something of its tail, so its distribution is saved.
  const unsolved = exact.map((found) => headlines.filter(([text]) => !found.has(text)));
  const rolling = (index: number) => [
    {
      questions: parseQuestions(unsolved[index]!.map(([, gauge]) => wholeFigure(gauge))),
      options: { method: "simulate" } as const,
    },
  ];
  const rolled = await underOffers(system, survey.offers, rolling, options);
  const rowAt = (index: number) => {
    const simulated = new Map(unsolved[index]!.map(([text], at) => [text, readingOf(rolled[index]![at]!)]));
    return headlines.map(([text]) => simulated.get(text) ?? exactValue(exact[index]!.get(text)!));
  };
  return {
    horizons: HORIZONS,
    names: [...survey.names, ...survey.longLists],
    variants,
    settings: {
      questions: headlines.map(([text]) => text),
      rows: new Map(survey.offers.map((offer, index) => [offer, rowAt(index)])),
    },
  };
}

const wholeFigure = ({ question }: Gauge) => `${question} after ${SETTINGS_HORIZON}`;

async function underOffers(
  system: System,
  offers: string[],
  asksAt: (index: number) => Errand["asks"],
  options: BalanceOptions,
) {
  const results = await runErrands(
    system,
    offers.map((offer, index) => ({ choices: { set: [offer] }, asks: asksAt(index) })),
    options,
  );
  return results.map((result, index) => answersOf(result, offers[index]!));
}

function exactValue(answer: Answer): SavedValue {
  if (typeof answer.value !== "number") return answer.cause?.code === "cannot-hold" ? "none" : null;
  return answer.statistic === "chance" ? readingOf(answer) : answer.value;
}

/** A saved figure, and the question that measures it today. */
interface Watched {
  text: string;
  gauge: Gauge;
  saved: Exclude<SavedValue, null>;
}

/** The figures that are saved under one variant or listed setting. */
interface Case {
  under: string;
  choices: Errand["choices"];
  watched: Watched[];
  isListed: boolean;
}

const wasRolled = ({ saved }: Watched) => typeof saved === "object" && saved.souls !== undefined;

function variantCase(saved: SavedOdds, survey: Survey, variant: string): Case {
  const before = saved.variants.get(variant) ?? new Map<string, Reading>();
  const watched = [...survey.figures(saved.horizons)]
    .filter(([text]) => before.has(text))
    .map(([text, gauge]) => ({ text, gauge, saved: before.get(text)! }));
  return { under: sayUnder(variant), choices: variantChoices(variant), watched, isListed: false };
}

function offerCase({ settings }: SavedOdds, headlines: Map<string, Gauge>, offer: string): Case {
  const watched = (settings.rows.get(offer) ?? []).flatMap((saved, index): Watched[] => {
    const text = settings.questions[index]!;
    const gauge = headlines.get(text);
    return saved === null || !gauge
      ? []
      : [{ text: typeof saved === "object" ? wholeFigure(gauge) : text, gauge, saved }];
  });
  return { under: offer, choices: { set: [offer] }, watched, isListed: true };
}

/**
 * How today's odds differ from the saved ones. `miss` is the chance of calling any noise a move. With a `variant`, which
 * must be the only one that the system has applied, only its own figures are compared.
 */
export async function driftFrom(
  saved: SavedOdds,
  system: System,
  miss: number,
  given: BalanceOptions,
  variant?: string,
): Promise<Drift> {
  const survey = new Survey(variant ? { ...system, changes: [] } : system);
  const souls = Math.max(SOULS.check, given.souls ?? 0);
  const options = { ...given, souls, fractions: false, precision: undefined, mostValues: MOST_VALUES };
  const { headlines } = survey;
  const listed = variant ? [] : survey.offers.map((offer) => offerCase(saved, headlines, offer));
  const variants = variant
    ? [{ ...variantCase(saved, survey, variant), choices: {} }]
    : survey.variants.map((one) => variantCase(saved, survey, one));
  const cases = [...variants, ...listed].filter(({ watched }) => watched.length > 0);
  for (const one of cases) one.watched.sort((a, b) => Number(wasRolled(a)) - Number(wasRolled(b)));

  const parsed = new Map<string, Question>();
  const questionOf = ({ text }: Watched) => parsed.get(text) ?? parsed.set(text, parseQuestions([text])[0]!).get(text)!;
  // What was too big to solve when it was saved is not tried again.
  const asksOf = ({ watched }: Case): Errand["asks"] =>
    options.method === "simulate" || options.method === "exact"
      ? [{ questions: watched.map(questionOf) }]
      : [
          { questions: watched.filter((one) => !wasRolled(one)).map(questionOf) },
          { questions: watched.filter(wasRolled).map(questionOf), options: { method: "simulate" } },
        ];
  const results = await runErrands(
    system,
    cases.map((one) => ({ choices: one.choices, asks: asksOf(one) })),
    options,
  );

  const figures = cases.reduce((sum, { watched }) => sum + watched.length, 0);
  const lacking = saved.version > 1 ? 0 : listed.reduce((sum, { watched }) => sum + headlines.size - watched.length, 0);
  const drift: Drift = { figures, moves: [], ...namesChanged(saved, survey), lacking, sensitivity: {} };
  cases.forEach(({ under, watched, isListed }, index) =>
    answersOf(results[index]!, under).forEach((answer, at) => {
      const { gauge, text, saved: before } = watched[at]!;
      if (before === "none" || (typeof before === "number" && (gauge.mean || answer.value === null)))
        return void drift.moves.push(...meanMoves(gauge, before, answer).map((move) => ({ ...move, under })));
      const after = readingOf(answer);
      const earlier = typeof before === "number" ? savedChance(before, after.share, saved.version) : before;
      const gap = gapBetween(earlier, after, miss / figures, gauge.kind !== "state");
      const move = describeMove(gauge, text, [earlier, after], gap);
      const kind = earlier.coarseness > 0 ? "simulated" : move.method;
      drift.sensitivity[kind] = Math.max(
        drift.sensitivity[kind] ?? 0,
        gap.sensitivity + (isListed ? 0 : earlier.coarseness),
      );
      if (move.isReal) drift.moves.push({ ...move, under });
    }),
  );
  drift.moves.sort(biggestFirst);
  return drift;
}

/** An exact chance under a listed setting is saved without its share of souls. */
function savedChance(chance: number, share: number, version: number): Reading {
  return {
    share,
    points: chancePoints(chance),
    rounding: 1e-11,
    coarseness: 0,
    chance,
    isAbsolute: absoluteIf(chance, version > 1),
  };
}

/** A saved mean comes without its distribution, so its move is sized by the mean itself. */
function meanMoves(gauge: Gauge, saved: number | "none", answer: Answer): Move[] {
  const [before, after] = [saved === "none" ? null : saved, answer.value ?? null];
  const { kind, name, label } = gauge;
  const isNew = before === null && answer.share > 0;
  if (isNew || (before !== null && answer.method === "exact" && answer.share === 0)) {
    const words = `${label}: ${isNew ? "some souls are now counted, where none was" : "no soul is counted any more"}`;
    return [
      {
        kind,
        name,
        label,
        question: answer.question,
        measure: "mean",
        before,
        after,
        size: answer.share,
        isReal: true,
        method: answer.method,
        words,
      },
    ];
  }
  if (before === null || after === null || !meansDiffer({ value: before }, answer, 8)) return [];
  const reading = { souls: answer.souls, share: 1, points: [], rounding: 0, coarseness: 0 };
  const gap = {
    event: { kind: "counted" as const },
    before: 0,
    after: Math.abs(after - before) / (Math.abs(after) + Math.abs(before) + 1),
    isReal: true,
    sensitivity: 0,
  };
  return [describeMove({ ...gauge, mean: answer.question }, answer.question, [reading, reading], gap, [before, after])];
}

function namesChanged(saved: SavedOdds, survey: Survey): Pick<Drift, "added" | "removed"> {
  const before = saved.names;
  const now = [...survey.names, ...(saved.version > 1 ? survey.longLists : [])];
  const without = (these: string[], those: string[]) =>
    ((known) => these.filter((one) => !known.has(one)))(new Set(those));
  const [added, removed] = [without(now, before), without(before, now)];
  if (added.length + removed.length === 0) {
    // The same names may still hold other choices, or lists of other lengths.
    const [asked, askedNow] = [[...saved.variants.get("")!.keys()], [...survey.figures(saved.horizons).keys()]];
    added.push(...without(askedNow, asked), ...without(survey.variants, [...saved.variants.keys()]).map(sayUnder));
    removed.push(...without(asked, askedNow));
  }
  // Format 1 lists no values where it could solve nothing.
  if (saved.settings.questions.length === 0) return { added, removed };
  const rows = [...saved.settings.rows.keys()];
  const sayOffer = (offer: string) => `listed value ${offer}`;
  return {
    added: [...added, ...without(survey.offers, rows).map(sayOffer)],
    removed: [...removed, ...without(rows, survey.offers).map(sayOffer)],
  };
}
