import fc from "fast-check";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { fromText } from "../../src/index.js";
import { BardoError } from "../../src/language/diagnostic.js";
import { lowerSystem } from "../../src/system/system.js";
import { randomRules } from "../random/rules.js";

/** The program of some rules, and a way to find its variables by name. */
export function lowered(text, detail) {
  const { program, symbols } = lowerSystem(fromText(text), [], detail);
  return { program, variableOf: (name) => symbols.slots.get(name).variable };
}

/** A host for the interpreter, with dice from a generator that Bardo does not use. */
export function hostFor(seed) {
  const generator = mersenne(seed);
  return { roll: (faces) => uniformInt(generator, 1, faces) };
}

/** What `work` gives, or nothing if the rules have an error. */
export function unlessFaulty(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof BardoError) return undefined;
    throw error;
  }
}

/** The texts of `count` random rules that compile. */
export const sampleRules = (count) =>
  fc
    .sample(randomRules, { seed: 1, numRuns: count })
    .map(({ text }) => text)
    .filter((text) => unlessFaulty(() => fromText(text)));
