import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Budget } from "../../src/exact/budget.js";
import { Elimination } from "../../src/exact/eliminate.js";
import { iteration } from "../../src/exact/iterate.js";
import { DOUBLES } from "../../src/exact/weights.js";
import { ask, fromText } from "../../src/index.js";

const one = async (rules, question, options) =>
  (await ask(fromText(rules), question, { method: "exact", ...options }))[0];
const errorIn = (value, truth) => Math.abs(value / truth - 1);

// The values are PRISM's.
test.each([
  ["drift", 30, 0.451465414149],
  ["drift", 60, 0.448189600051],
  ["drift-tied", 30, 0.505678781279],
  ["drift-tied", 60, 0.467124216623],
])("%s up to %i is solved unasked", async (name, top, truth) => {
  const [answer] = await ask(`bench/${name}.rules`, "chance(dead) ever", { set: { top } });
  expect(answer.method).toBe("exact");
  expect(Math.abs(answer.value - truth)).toBeLessThan(1e-11);
});

test("iteration's proved error is in the bounds", async () => {
  const [answer] = await ask("bench/drift-tied.rules", "chance(dead) ever", { set: { top: 30 } });
  for (const reach of [answer.value - answer.low, answer.high - answer.value])
    expect(reach).toSatisfy((one) => one > 0 && one < 1e-13);
});

test("where dice would give only bounds, more is spent on solving", async () => {
  const [answer] = await ask("bench/drift.rules", "chance(dead) ever", { set: { top: 150 } });
  expect(answer.method).toBe("exact");
  expect(Math.abs(answer.value - 0.446377127906)).toBeLessThan(1e-11);
  const [held] = await ask("bench/drift.rules", "chance(dead) ever", { set: { top: 150 }, work: 1e6, souls: 100 });
  expect(held).toMatchObject({ method: "simulated", cause: { code: "outlived" } });
});

test("a long solve tells how far it is, and can be stopped", async () => {
  const stop = new AbortController();
  const told = [];
  const onSolving = (states) => told.push(states) === 2 && stop.abort(new Error("Stopped."));
  const options = { set: { top: 400 }, method: "exact", signal: stop.signal, onSolving };
  await expect(ask("bench/drift-tied.rules", "chance(dead) ever", options)).rejects.toThrow("Stopped.");
  expect(told).toHaveLength(2);
  expect(told[0]).toBeGreaterThan(1_000);
});

describe("a walk beside a mood that it is tied to", () => {
  // The mood only makes the chain wide. The walk is a gambler's ruin, with a known answer.
  const walk = (top, start, up) => `state at = ${start}\nstate mood = 0\nstate net = 0\nfate ruined\nfate rich\nrebirth:
  let step = 1 if d10 <= ${up} else -1
  at += step
  net += 3 x step
  mood = clamp(mood + step + d3 - 2, 0, 9)
  if mood == 9 and d2 == 1: mark elated
  if at == 0: end ruined
  if at == ${top}: end rich`;

  test("keeps the digits of a rare exit", async () => {
    const ratio = 1 / 9;
    const { value } = await one(walk(90, 70, 9), "chance(ruined and mood >= 0 x mood) ever");
    expect(errorIn(value, (ratio ** 70 - ratio ** 90) / (1 - ratio ** 90))).toBeLessThan(1e-12);
  });

  test("has the mean of a total that goes both ways", async () => {
    // Wald's identity: a fair walk from 20 to 0 or 60 takes 20 x 40 steps, and gains nothing.
    const [lives, net] = await ask(fromText(walk(60, 20, 5)), [
      "mean(lives + (mood > 9)) ever",
      "mean(net + 100 + (mood > 9)) ever",
    ]);
    expect(errorIn(lives.value, 800)).toBeLessThan(1e-12);
    expect(errorIn(net.value, 100)).toBeLessThan(1e-11);
  });
});

describe("two states that take turns to step", () => {
  const grid = (ending) => `state a = 0\nstate b = 0\nfate gone\nrebirth:
  let step = 1 if d3 <= 2 else -1
  if d2 == 1: a = clamp(a + step, 0, 29)
  else: b = clamp(b + step, 0, 29)\n${ending}`;
  // By detailed balance, each value is twice as likely as the one below.
  const atFoot = 1 / (2 ** 30 - 1);

  test("settle into their long run, with the digits of its rarest state", async () => {
    expect(errorIn((await one(grid(""), "chance(a == 0 and b == 0) ever")).value, atFoot ** 2)).toBeLessThan(1e-12);
  });

  test("last as long as an exit of one in 1e18 allows", async () => {
    const rules = grid("  if a + b >= 0 x a and d1000000000 == 1 and d1000000000 == 1: end gone");
    expect(errorIn((await one(rules, "chance(a == 29 and b == 29) ever")).value, (2 ** 29 * atFoot) ** 2)).toBeLessThan(
      1e-12,
    );
  });
});

test("iteration agrees with elimination in every state of random components, or says that it cannot", () => {
  const weight = fc.integer({ min: 0, max: 12 }).map((power) => 4 ** -power);
  const state = fc.record({
    onward: weight,
    others: fc.array(fc.tuple(fc.integer({ min: -12, max: 12 }), weight), { maxLength: 5 }),
    out: fc.oneof({ weight: 30, arbitrary: fc.constant(0) }, { weight: 1, arbitrary: weight }),
    inflow: fc.oneof({ weight: 30, arbitrary: fc.constant(0) }, { weight: 1, arbitrary: weight }),
  });
  let proved = 0;
  const property = fc.property(
    fc.array(state, { minLength: 150, maxLength: 150 }),
    fc.boolean(),
    (states, isClosed) => {
      const component = { begin: [0], to: [], chances: [], out: [] };
      const rows = states.map(({ onward, others, out }, from) => {
        const moves = [[1, onward], ...others];
        const leaving = isClosed ? 0 : out + (from === 0 ? 1e-9 : 0);
        const total = moves.reduce((sum, [, chance]) => sum + chance, leaving);
        const to = new Map();
        for (const [step, chance] of moves) {
          const target = (from + step + states.length) % states.length;
          component.to.push(target);
          component.chances.push(chance / total);
          to.set(target, (to.get(target) ?? 0) + chance / total);
        }
        component.begin.push(component.to.length);
        component.out.push(leaving / total);
        return { to, out: leaving / total };
      });
      const inflow = states.map((one, at) => one.inflow + Number(at === 7));
      const iterated = iteration(component, isClosed, new Budget(Infinity))(inflow);
      if (!iterated) return;
      proved++;
      const eliminated = new Elimination(rows, isClosed, DOUBLES, new Budget(Infinity)).visits(inflow);
      const scale = isClosed ? eliminated[0] / iterated[0] : 1;
      expect(Math.max(...iterated.map((visits, at) => errorIn(scale * visits, eliminated[at])))).toBeLessThan(1e-13);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200, endOnFailure: true });
  expect(proved).toBeGreaterThan(180);
});
