import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, BardoError, fromText, simulate } from "../../src/index.js";
import { expandDice } from "../../src/program/expand.js";
import { Interpreter } from "../../src/program/interpret.js";
import { ALL_PASSES } from "../../src/simulate/plan.js";
import { hostFor, lowered, unlessFaulty } from "../program/helpers.js";
import { bruteForce, spreadOf } from "../random/brute.js";
import { isPlausible } from "../random/dice.js";
import { FATES, MARKS, randomRules, STATES } from "../random/rules.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 200);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SOULS = 20_011;

const SUBJECTS = [
  ["a", (soul) => soul.a],
  ["b given alive", (soul) => (soul.fate ? undefined : soul.b)],
  ["f1 + 2 x f2", (soul) => ({ f1: 1, f2: 2 })[soul.fate] ?? 0],
  ["lives", (soul) => soul.lives],
  ["lives > 1", (soul) => Number(soul.lives > 1)],
  ["r", (soul) => soul.r],
  ["m1 or w2", (soul) => soul.m1 | soul.w2],
  ["total(m1) given not f1", (soul) => (soul.fate === "f1" ? undefined : soul.totalM1)],
  ["total(m1) >= 2", (soul) => Number(soul.totalM1 >= 2)],
  ["total(r) / 2 - lives", (soul) => soul.totalR / 2 - soul.lives],
  ["total(m1) / lives given a / 2 >= 0.5", (soul) => (soul.a >= 1 ? soul.totalM1 / soul.lives : undefined)],
  ["list[2] given r > 0", (soul) => (soul.r > 0 ? soul.list[1] : undefined)],
];
const anyPasses = fc.record(Object.fromEntries(Object.keys(ALL_PASSES).map((pass) => [pass, fc.boolean()])));
const passesOnAndOff = fc.oneof(fc.constant(ALL_PASSES), anyPasses);
const check = (property, numRuns) => fc.assert(property, { seed: SEED, numRuns, endOnFailure: true });
const total = (spread) => [...spread.values()].reduce((a, b) => a + b, 0);

/** Totals can overflow where the rules themselves do not. */
const isModest = ({ crowds }) => crowds.at(-1).every(({ soul }) => Math.abs(soul.totalR) < 2 ** 29);

/** A fault that brute force found must be reported. One too rare for it to find may be. */
async function outcome(work, truth, least) {
  try {
    const result = await work();
    expect(truth.faulted).toBeLessThanOrEqual(least);
    return truth.faulted > 0 ? undefined : result;
  } catch (error) {
    if (!(error instanceof BardoError) || truth.faulted + truth.lost === 0) throw error;
    return undefined;
  }
}

test("the solver, the kernel and brute force answer random questions alike", async () => {
  const seen = { answered: 0, faulty: 0 };
  const property = fc.asyncProperty(
    randomRules,
    fc.integer({ min: 1, max: 3 }),
    fc.shuffledSubarray(SUBJECTS, { minLength: 3, maxLength: 3 }),
    passesOnAndOff,
    async (rules, lives, subjects, passes) => {
      const truth = bruteForce(rules, lives);
      fc.pre(truth !== undefined && isModest(truth));
      const system = fromText(rules.text);
      const questions = subjects.flatMap(([text]) => [
        `distribution(${text}) after ${lives}`,
        `mean(${text}) after ${lives}`,
      ]);
      const solved = await outcome(() => ask(system, questions, { method: "exact" }), truth, 0);
      const rolled = await outcome(
        () => ask(system, questions, { method: "simulate", souls: SOULS, threads: 1, passes }),
        truth,
        1e-3,
      );
      seen[solved ? "answered" : "faulty"]++;
      if (!solved || !rolled) return;

      subjects.forEach(([text, valueOf], index) => {
        const spread = spreadOf(truth.crowds[lives], valueOf);
        const shareOf = ({ distribution = [], share }, value) =>
          share * (distribution.find((one) => one.value === value)?.chance ?? 0);
        const [exact, mean, simulated] = [solved[2 * index], solved[2 * index + 1], rolled[2 * index]];
        const values = [
          ...spread.keys(),
          ...[exact, simulated].flatMap(({ distribution = [] }) =>
            distribution.slice(0, 100).map(({ value }) => value),
          ),
        ];
        for (const value of new Set(values)) {
          const chance = spread.get(value) ?? 0;
          expect(Math.abs(shareOf(exact, value) - chance), `${text} = ${value}`).toBeLessThanOrEqual(
            truth.lost + 1e-11,
          );
          expect(isPlausible(shareOf(simulated, value) * SOULS, SOULS, chance, truth.lost), `${text} = ${value}`).toBe(
            true,
          );
          if (truth.lost === 0 && chance === 0) expect(shareOf(simulated, value)).toBe(0);
        }
        if (truth.lost > 0) return;
        const expected = [...spread].reduce((sum, [value, chance]) => sum + value * chance, 0) / total(spread);
        if (spread.size === 0) expect(mean.value).toBeNull();
        else
          expect(Math.abs(mean.value - expected), text).toBeLessThanOrEqual(
            1e-9 * Math.max(1, ...[...spread.keys()].map(Math.abs)),
          );
      });
    },
  );
  await check(property, RUNS);
  expect(seen.answered).toBeGreaterThan(RUNS / 2);
  expect(seen.faulty).toBeGreaterThan(0);
}, 0);

test("the tally of random rules matches brute force", async () => {
  const property = fc.asyncProperty(randomRules, passesOnAndOff, async (rules, passes) => {
    const truth = bruteForce(rules, 2);
    fc.pre(truth !== undefined);
    const tally = await outcome(
      () => simulate(fromText(rules.text), { lives: 2, souls: SOULS, threads: 1, passes }),
      truth,
      1e-3,
    );
    for (const life of tally?.lives ?? []) {
      const crowd = truth.crowds[life.life].filter(({ soul }) => soul.lives === life.life);
      const compare = (name, histogram, valueOf) => {
        const spread = spreadOf(crowd, valueOf);
        for (const value of new Set([...spread.keys(), ...Object.keys(histogram).map(Number)]))
          expect(
            isPlausible(histogram[value] ?? 0, SOULS, spread.get(value) ?? 0, truth.lost),
            `${name} = ${value}`,
          ).toBe(true);
      };
      for (const fate of FATES) compare(fate, { 1: life.fates[fate] }, (soul) => (soul.fate === fate ? 1 : undefined));
      for (const mark of MARKS) compare(mark, { 1: life.marks[mark] }, (soul) => soul[mark] || undefined);
      for (const state of STATES) compare(state, life.states[state], (soul) => (soul.fate ? undefined : soul[state]));
      compare("r", life.records.r, (soul) => soul.r);
    }
  });
  await check(property, RUNS);
}, 0);

/** The states of those that the interpreter leaves alive. Nothing if one meets an error. */
function interpreted(text, souls, lives) {
  const { program, variableOf } = lowered(text);
  const soul = new Interpreter(expandDice(program), hostFor(SEED));
  const living = [];
  return unlessFaulty(() => {
    for (let born = 0; born < souls; born++) {
      soul.newSoul();
      for (let life = 0; life < lives && soul.alive; life++) soul.live();
      if (soul.alive) living.push(Object.fromEntries(STATES.map((name) => [name, soul.frame[variableOf(name)]])));
    }
    return living;
  });
}

test("the kernel matches the interpreter, also over many lives", async () => {
  // With this many souls, a gap of 5 points in any cumulative chance is seen.
  const [souls, lives] = [4_000, 14];
  let varied = 0;
  const property = fc.asyncProperty(randomRules, passesOnAndOff, async ({ text }, passes) => {
    const tally = await simulate(fromText(text), { lives, souls: 400_000, threads: 1, passes }).catch((error) => {
      if (!(error instanceof BardoError)) throw error;
    });
    const living = tally && interpreted(text, souls, lives);
    fc.pre(living !== undefined);
    const last = tally.lives[lives - 1];
    expect(isPlausible(living.length, souls, last.alive / tally.souls)).toBe(true);
    for (const state of STATES) {
      const counts = Object.entries(last.states[state]).toSorted(([a], [b]) => a - b);
      const seen = living.map((states) => states[state]).toSorted((a, b) => a - b);
      let atMost = 0;
      let seenAtMost = 0;
      for (const [value, count] of counts) {
        atMost += count;
        while (seen[seenAtMost] <= Number(value)) seenAtMost++;
        if (!isPlausible(seenAtMost, souls, atMost / tally.souls)) expect.fail(`${state} is ${value} or less`);
      }
      varied += Number(counts.length > 5 && last.alive > tally.souls / 2);
    }
  });
  await check(property, RUNS / 4);
  expect(varied).toBeGreaterThan(RUNS / 40);
}, 0);

test("`ever` is where many lives lead", async () => {
  let settled = 0;
  const questions = ["chance(f1)", "mean(a)", "mean(lives)", "mean(total(m1) given f2)"];
  const property = fc.asyncProperty(randomRules, async (rules) => {
    // Every life may be the last, and the state is kept small, so that 400 lives are as good as all.
    const opening =
      "rebirth:\n  if d10 == 1: end f2\n  a = a mod 4\n  b = b mod 3\n  for i in 1..3: list[i] = list[i] mod 2";
    const system = fromText(rules.text.replace("rebirth:", opening).replaceAll("lives", "(lives > 1)"));
    const all = [
      ...questions.map((question) => `${question} ever`),
      ...questions.map((question) => `${question} after 400`),
    ];
    const answers = await ask(system, all, { souls: 1, threads: 1, fractions: false }).catch((error) => {
      if (!(error instanceof BardoError)) throw error;
    });
    if (!answers?.every(({ method }) => method === "exact")) return;
    questions.forEach((question, index) => {
      const [ever, late] = [answers[index].value, answers[index + questions.length].value];
      expect(Math.abs(ever - late), question).toBeLessThan(1e-8 * Math.max(1, Math.abs(late)));
    });
    settled++;
  });
  await check(property, RUNS / 4);
  expect(settled, "rules that were solved both ways").toBeGreaterThan(RUNS / 8);
}, 0);
