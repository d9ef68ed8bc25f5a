import * as v from "valibot";
import { LIMITS } from "../language/limits.js";
import type { Measurement } from "./measurement.js";

// The format of `NAME.odds.json`. `docs/guarding.md` describes it.

export const FORMAT = "bardo-odds";
export const VERSION = 2;

/** An exact mean or chance; `"none"` if no soul is counted; a whole figure if one number will not do; `null` if there is none. */
export type SavedValue = number | "none" | Measurement | null;

export interface SavedOdds {
  /** Format 1 rounds tiny chances to 0, and has no simulated figures under settings. */
  version: number;
  horizons: number[];
  /** Such as "fate zombie" or "variant campaign". */
  names: string[];
  /** By variant ("" for none), then by question. Each variant holds all its figures. */
  variants: Map<string, Map<string, Measurement>>;
  /** Answers to `questions`, by one changed setting. */
  settings: { questions: string[]; rows: Map<string, SavedValue[]> };
}

export const DEFAULT_VARIANT = "(default)";
/** Decimals of a percentage. */
export const DECIMALS = { exact: 9, simulated: 2 };
export const PARTS = 10_000;
/** A distribution with more than `most` values is saved in steps of cumulative chance. */
export const STEPS = { variant: { most: 1_500, size: 0.001 }, setting: { most: 12, size: 0.1 } };
export type Steps = typeof STEPS.variant;

const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const percent = v.pipe(v.number(), v.minValue(0), v.maxValue(100));

const ENTRY = v.object({
  souls: v.optional(count),
  counted: v.optional(percent),
  chance: v.optional(percent),
  unproved: v.optional(v.literal(true)),
  mean: v.optional(v.number()),
  coarse: v.optional(v.literal(true)),
  spread: v.optional(v.string()),
});
/** One figure, as it is written. */
export type Entry = v.InferOutput<typeof ENTRY>;

/** What any release writes. */
export const HEADER = v.object({ format: v.literal(FORMAT), version: count });

/** As a map, since valibot's own records leave out a key such as `constructor`, which may be a variant's name. */
const byName = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(
    v.custom<object>((input) => typeof input === "object" && input !== null && !Array.isArray(input)),
    v.transform((input) => new Map(Object.entries(input))),
    v.map(v.string(), schema),
  );

export const CONTENT = v.object({
  horizons: v.pipe(v.array(v.pipe(count, v.maxValue(LIMITS.lives))), v.minLength(1), v.maxLength(10)),
  names: v.array(v.string()),
  variants: byName(byName(ENTRY)),
  settingQuestions: v.array(v.string()),
  settings: byName(v.array(v.union([v.null(), v.literal("none"), v.number(), ENTRY]))),
});
