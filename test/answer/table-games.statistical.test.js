import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, BardoError, fromText, simulate, trace } from "../../src/index.js";
import { isPlausible } from "../random/dice.js";
import { bestMean, everyGame } from "../random/table-brute.js";
import { randomTableRules } from "../random/table-rules.js";
import { sum } from "../random/table-values.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 150);
const SOULS = 20_011;
const check = (property, numRuns) =>
  fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns, endOnFailure: true });

const living = ({ seats }) => seats.filter(({ fate }) => !fate);
const among = (game, test) => game.seats.filter(test).length;
// Each gives the value for one seat of one game, or `undefined` if that is not counted.
const SUBJECTS = [
  ["a", (me) => me.a],
  ["a given alive", (me) => (me.fate ? undefined : me.a)],
  ["f1 + 2 x f2 + 4 x (a >= 2)", (me) => (({ f1: 1, f2: 2 })[me.fate] ?? 0) + 4 * (me.a >= 2)],
  ["lives", (me) => me.lives],
  ["m", (me) => me.m],
  ["r", (me) => me.r],
  ["how == well", (me) => me.how && Number(me.how === "well")],
  ["total(m)", (me) => me.totals.m],
  ["total(r) given not f1", (me) => (me.fate === "f1" ? undefined : me.totals.r)],
  ["count(cards)", (_, game) => game.deck.length],
  ["count(cards >= 3) + 10 x alive", (me, game) => game.deck.filter((card) => card >= 3).length + 10 * !me.fate],
  ["sum(list) + t", (_, game) => sum(game.list) + game.t],
  ["list[1] + 4 x max(list)", (_, game) => game.list[0] + 4 * Math.max(...game.list)],
];
const PARTY_SUBJECTS = [
  ["members(alive)", (_, game) => living(game).length],
  ["members(alive)", (_, game) => living(game).length],
  ["members(f1) given alive", (me, game) => (me.fate ? undefined : among(game, ({ fate }) => fate === "f1"))],
  ["sum(a of members) + 20 x s", (_, game) => sum(living(game).map(({ a }) => a)) + 20 * game.s],
  [
    "max(a of members) - min(a / 2 of members)",
    (_, game) =>
      living(game)[0]
        ? Math.max(...living(game).map(({ a }) => a)) - Math.min(...living(game).map(({ a }) => a / 2))
        : 0,
  ],
  ["members(a >= 2) + 5 x members(m)", (_, game) => among(game, ({ a }) => a >= 2) + 5 * among(game, ({ m }) => m)],
  ["members(r > 0)", (_, game) => among(game, ({ r }) => r > 0)],
  ["members(total(f1) > 0 or total(f2) > 0)", (_, game) => among(game, ({ totals }) => totals.f1 + totals.f2 > 0)],
  ["sum(total(m) of members)", (_, game) => sum(living(game).map(({ totals }) => totals.m))],
  ["total(f1)", (me) => me.totals.f1],
  ["adventures + 10 x q", (_, game) => game.steps + 10 * game.q],
];
const subjectsFor = (
  rules,
  picks,
  all = [...SUBJECTS, ...(rules.isParty ? [...PARTY_SUBJECTS, ...PARTY_SUBJECTS] : [])],
) => picks.map((pick) => all[pick % all.length]);
const picks = (length) => fc.array(fc.noBias(fc.nat()), { minLength: length, maxLength: length });

/** Chance by value, over all games and a seat picked at random. */
function spreadOf(games, valueOf) {
  const spread = new Map();
  for (const { game, chance } of games)
    for (const me of game.seats) {
      const value = valueOf(me, game);
      if (value !== undefined) spread.set(value + 0, chance / game.seats.length + (spread.get(value) ?? 0));
    }
  return spread;
}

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

test("the solver, the kernel and brute force agree on pools, decks, lists and parties", async () => {
  const seen = { parties: 0, souls: 0 };
  const rulesOrDecisions = fc.oneof(
    { arbitrary: randomTableRules(), weight: 5 },
    { arbitrary: randomTableRules(true), weight: 1 },
  );
  const property = fc.asyncProperty(
    rulesOrDecisions,
    fc.constantFrom(1, 2, 2, 3, 3),
    picks(4),
    async (rules, steps, some) => {
      const truth = everyGame(rules, steps);
      fc.pre(truth !== undefined);
      const system = fromText(rules.text);
      const subjects = subjectsFor(rules, some);
      const questions = subjects.flatMap(([text]) => [
        `distribution(${text}) after ${steps}`,
        `mean(${text}) after ${steps}`,
      ]);
      const solved = await outcome(() => ask(system, questions, { method: "exact", fractions: false }), truth, 0);
      const rolled = await outcome(
        () => ask(system, questions, { method: "simulate", souls: SOULS, threads: 1 }),
        truth,
        1e-3,
      );
      if (!solved || !rolled) return;
      seen[rules.isParty ? "parties" : "souls"]++;

      subjects.forEach(([text, valueOf], index) => {
        const spread = spreadOf(truth.games, valueOf);
        const shareOf = ({ distribution = [], share }, value) =>
          share * (distribution.find((one) => one.value === value)?.chance ?? 0);
        const [exact, mean, simulated] = [solved[2 * index], solved[2 * index + 1], rolled[2 * index]];
        const listed = [exact, simulated].flatMap(({ distribution = [] }) => distribution.map(({ value }) => value));
        for (const value of new Set([...spread.keys(), ...listed])) {
          const chance = spread.get(value) ?? 0;
          expect(Math.abs(shareOf(exact, value) - chance), `${text} = ${value}`).toBeLessThanOrEqual(
            truth.lost + 1e-11,
          );
          expect(
            isPlausible(shareOf(simulated, value) * SOULS, SOULS, chance, truth.lost),
            `rolled ${text} = ${value}`,
          ).toBe(true);
        }
        if (truth.lost > 0 || spread.size === 0) return;
        expect(mean.value, text).toBeCloseTo(
          sum([...spread].map(([value, chance]) => value * chance)) / sum([...spread.values()]),
          9,
        );
      });
    },
  );
  await check(property, RUNS);
  expect(Math.min(seen.parties, seen.souls)).toBeGreaterThan(RUNS / 5);
}, 0);

test("so do the tally and the interpreter", async () => {
  const property = fc.asyncProperty(randomTableRules(), async (rules) => {
    const truth = everyGame(rules, 1);
    fc.pre(truth !== undefined && truth.faulted + truth.lost === 0);
    const system = fromText(rules.text);
    const {
      lives: [life],
      seats = 1,
    } = await simulate(system, { lives: 1, souls: SOULS, threads: 1 });
    const expectShare = (hits, test, tries = SOULS * seats) =>
      expect(
        isPlausible(hits / seats, tries / seats, spreadOf(truth.games, (me) => Number(test(me))).get(1) ?? 0),
      ).toBe(true);
    expectShare(life.alive, (me) => !me.fate);
    expectShare(life.marks.m, (me) => me.m);
    expectShare(life.states.a[2] ?? 0, (me) => !me.fate && me.a === 2);

    const possible = new Set(
      truth.games.map(({ game }) =>
        JSON.stringify([game.s, game.t, game.list, game.deck.length, game.seats.map(({ a }) => a)]),
      ),
    );
    for (let seed = 0; seed < 4; seed++) {
      const { states, decks, seats: members = [{ states }] } = trace(system, { lives: 1, seed }).lives[1];
      expect(possible).toContain(
        JSON.stringify([states.s, states.t, states.list, decks.cards, members.map((one) => one.states.a)]),
      );
    }
  });
  await check(property, Math.ceil(RUNS / 3));
}, 0);

test("best play with them equals expectimax, and its strategy reaches that", async () => {
  const countsAll = ([text]) => !/given|^r$|^how/.test(text);
  let gains = 0;
  const property = fc.asyncProperty(
    randomTableRules(true),
    fc.constantFrom(1, 2),
    picks(1),
    async (rules, steps, some) => {
      const all = [...SUBJECTS.slice(0, -4), ...(rules.isParty ? PARTY_SUBJECTS : [])].filter(countsAll);
      const [[text, valueOf]] = subjectsFor(rules, some, all);
      const best = bestMean(rules, steps, (game) => sum(game.seats.map((me) => valueOf(me, game))) / game.seats.length);
      fc.pre(!Number.isNaN(best));
      const system = fromText(rules.text);
      const question = `mean(${text}) after ${steps}`;
      const [aim, usual] = await ask(system, [`highest ${question}`, question], { fractions: false, method: "exact" });
      const [played] = await ask(system, question, { play: `highest ${question}`, method: "exact", fractions: false });
      expect([aim.value, played.value], text).toEqual([expect.closeTo(best, 9), expect.closeTo(best, 9)]);
      gains += Number(best > usual.value + 1e-9);
    },
  );
  await check(property, Math.ceil(RUNS / 2));
  expect(gains).toBeGreaterThan(RUNS / 20);
}, 0);
