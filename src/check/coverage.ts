import type { JobOptions } from "../answer/jobs.js";
import { countOffers, listOffers } from "../language/settings.js";
import { namedOf, type Question } from "../language/syntax.js";
import { keyOf } from "../language/words.js";
import { outlineOf } from "../system/outline.js";
import type { Choices, System } from "../system/system.js";
import { figureOf, headlineOf, type Metric, metricsOf } from "./metrics.js";

// What saved odds cover.

export const HORIZONS = [1, 3, 8];
export const SETTINGS_HORIZON = 3;
/** Saving is rare and checking is frequent, so saving rolls more. Together they see a move of 1 point. */
const SOULS = { saving: 4_000_000, checking: 600_000 };
const MOST_OFFERS = 100;
/** Far more values than are saved. */
const MOST_VALUES = 50_000;
const KINDS: Metric["kind"][] = ["alive", "fate", "mark", "state", "record", "party"];

/** A metric, and one of its questions. */
export interface AskedMetric {
  metric: Metric;
  question: Question;
}

export interface Coverage {
  /** In the order of the file. */
  metrics: Metric[];
  /** "" stands for none. */
  variants: string[];
  /** Each listed value of each setting, as `name = value`. */
  offers: string[];
  /** Such as "fate zombie" or "variant campaign". */
  names: string[];
  /** Only some values of a long list are saved, so its length is too. */
  longLists: string[];
}

/** What is measured in a system. */
export function coverageOf(system: System): Coverage {
  const metrics = metricsOf(outlineOf(system), "last")
    .map((metric) => ({ metric, rank: KINDS.indexOf(metric.kind), text: figureOf(metric).text }))
    .toSorted((a, b) => a.rank - b.rank || (a.text < b.text ? -1 : 1))
    .map(({ metric }) => metric);
  const variants = [...system.rules.variants.keys()].toSorted();
  const settings = namedOf(system.rules, "setting").toSorted((a, b) => (a.name.key < b.name.key ? -1 : 1));
  const declared = new Set(metrics.slice(1).map(({ kind, name }) => `${kind} ${keyOf(name)}`));
  return {
    metrics,
    variants: ["", ...variants],
    offers: settings.flatMap(({ name, offers }) =>
      listOffers(offers, MOST_OFFERS).map((value) => `${name.key} = ${keyOf(value).replace(/\s+/g, " ")}`),
    ),
    names: [...declared, ...variants.map(variantName)],
    longLists: settings
      .filter(({ offers }) => countOffers(offers) > MOST_OFFERS)
      .map(({ name, offers }) => `list of ${countOffers(offers)} values for ${name.key}`)
      .toSorted(),
  };
}

/** The figures that are saved for the default rules and each variant. */
export const figuresIn = ({ metrics }: Coverage, horizons: number[]): AskedMetric[] =>
  metrics.flatMap((metric) => horizons.map((lives) => ({ metric, question: figureOf(metric, lives) })));

/** The numbers that are saved for each listed value. */
export const headlinesIn = ({ metrics }: Coverage): AskedMetric[] =>
  metrics.map((metric) => ({ metric, question: headlineOf(metric, SETTINGS_HORIZON) }));

export const variantName = (variant: string): string => variant && `variant ${variant}`;
export const withVariant = (variant: string): Choices => ({ variants: variant ? [variant] : [] });

/** The options under which odds are measured. `souls` can only raise the number rolled. */
export function measuring(given: JobOptions, purpose: keyof typeof SOULS): JobOptions {
  const souls = Math.max(SOULS[purpose], given.souls ?? 0);
  return { ...given, souls, fractions: false, precision: undefined, mostValues: MOST_VALUES };
}
