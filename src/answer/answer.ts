import type { Statistic } from "../language/syntax.js";
import type { Wording } from "../language/wording.js";
import type { About, Population } from "../lower/lowered-question.js";
import type { Play } from "../play/played.js";
import type { Aspect } from "../system/catalogue.js";

/** A chance, and what it lies between. */
export interface Chance {
  chance: number;
  low: number;
  high: number;
}

export interface Outcome extends Chance {
  /** A choice goes by its name. */
  value: number | string;
  fraction?: string;
}

/** The simulated souls that were still alive when a run for `ever` stopped. */
export interface Outliving {
  alive: number;
  souls: number;
  lives: number;
}

/** Why an answer has no value. */
export type Cause =
  | { code: "none-rolled"; souls: number }
  | ({ code: "outlived" } & Outliving)
  | { code: "few-beyond" }
  | { code: "few-counted"; souls: number }
  | { code: "cannot-hold" | "too-faint" | "outweighed-by-cut" | "greatest-cut" }
  | { code: "periodic" | "wanders" | "infinite" | "no-limit" | "too-close" | "too-big" };

/** Something that the reader should know about a value. */
export type Caveat =
  | ({ code: "outlived" } & Outliving)
  /** No limit could be proved on how long a soul lives, how long a loop turns, or how far a value goes. */
  | { code: "unproved"; limit: "lives" | "turns" | "values" }
  | { code: "needs-lives" }
  | { code: "soul-cap"; souls: number }
  | { code: "no-fraction"; because: "cut" | "root" | "simulated" };

export type Side = "low" | "high";

/** What an engine finds out. */
export interface Finding {
  /** `null` if it does not exist or is only bounded; absent for a distribution. */
  value?: number | null;
  /** What the answer lies between: surely if exact, with 95% confidence if simulated. */
  low?: number;
  high?: number;
  /** Those of the two that hold only if no rare extreme was missed. No verdict rests on them. */
  assumed?: Side[];
  fraction?: string;
  distribution?: Outcome[];
  /** The souls that a distribution leaves out, since they had not ended when the run stopped. */
  unfinished?: Chance;
  /** For a distribution with neighbouring values lumped under the greatest: the most chance that one lump holds. */
  lumped?: number;
  cause?: Cause;
  /** For a mean that passes every number, or falls below every one. */
  infinite?: "above" | "below";
  /** For an exact chance that shows as 0 or 1: that it is known to be neither. */
  isNeither?: true;
  caveats?: Caveat[];
  /** The share of all souls that were counted. */
  share: number;
}

/** The greatest double below 1, for a chance that must not read as certain. */
export const BELOW_ONE = 1 - Number.EPSILON / 2;

/** A finding, with what was asked and how. `output/` puts it into words. */
export interface Answer extends Finding, About, Wording {
  question: string;
  statistic: Statistic;
  after: number | "ever";
  method: "exact" | "simulated";
  population: Population;
  /** On rules with decisions: how they were made. */
  play?: Play;
  /** For an answer of `odds` about a list: which part of it. */
  aspect?: Aspect;
  souls?: number;
  seed?: number;
}

/** Within this, two exact numbers are the same. */
export const TIE = 1e-12;

export const withCaveat = <T extends Finding>(finding: T, caveat: Caveat): T => ({
  ...finding,
  caveats: [...(finding.caveats ?? []), caveat],
});

/** The bounds that rest on no assumption. */
export const provedBounds = ({
  low = -Infinity,
  high = Infinity,
  assumed = [],
}: Finding): [low: number, high: number] => [
  assumed.includes("low") ? -Infinity : low,
  assumed.includes("high") ? Infinity : high,
];

/** Whether an answer is held open by souls that outlive the run, which more souls cannot mend. */
export const isHeldOpen = ({ cause }: Finding): boolean => cause?.code === "outlived";

/** For a mean that is `Infinity` or `-Infinity`. */
export const infiniteFinding = (value: number) =>
  ({ value: null, cause: { code: "infinite" }, infinite: value > 0 ? "above" : "below" }) as const;
