import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/exact/budget.js";
import { Elimination } from "../../src/exact/eliminate.js";
import { DOUBLES, fractions } from "../../src/exact/weights.js";
import { fraction } from "../../src/program/fraction.js";
import { limitOf, matrixOf, product, randomChain } from "./chains.js";

const budget = () => new Budget(Infinity);
const movesOf = (row, out) => ({ to: new Map([...row.entries()].filter(([, chance]) => chance > 0)), out });
const CHAINS = fc.sample(randomChain, { seed: 1, numRuns: 100 }).map(matrixOf);

test("visits are the sum over all lives of the chance of being there", () => {
  for (const whole of CHAINS) {
    // Every state leaks a fifth, so 200 lives are as good as all.
    const matrix = whole.map((row) => row.map((chance) => 0.8 * chance));
    const inflow = matrix.map((_, state) => (state % 3) / 10);
    const expected = [...inflow];
    for (let life = 0, now = inflow; life < 200; life++) {
      [now] = product([now], matrix);
      now.forEach((chance, state) => (expected[state] += chance));
    }
    const rows = matrix.map((row) => movesOf(row, 1 - row.reduce((a, b) => a + b)));
    expect(new Elimination(rows, false, DOUBLES, budget()).visits(inflow)).toEqual(
      expected.map((one) => expect.closeTo(one, 12)),
    );
  }
});

test("a closed component gets its long-run proportions", () => {
  for (const whole of CHAINS) {
    // What would have ended goes on to the next state, as does a tenth of all. That joins every state to every other.
    const matrix = whole.map((row, state) => {
      const moves = row.map((chance) => 0.8 * chance);
      moves[state] += 0.1;
      moves[(state + 1) % row.length] += 1 - moves.reduce((a, b) => a + b);
      return moves;
    });
    const visits = new Elimination(
      matrix.map((row) => movesOf(row, 0)),
      true,
      DOUBLES,
      budget(),
    ).visits(matrix.map(() => 0));
    const all = visits.reduce((a, b) => a + b);
    expect(visits.map((one) => one / all)).toEqual(limitOf(matrix)[0].map((one) => expect.closeTo(one, 12)));
  }
});

test("an exit far below a double's precision keeps its digits", () => {
  const rows = [movesOf([0, 1], 0), movesOf([1, 0], 1e-30)];
  const [first] = new Elimination(rows, false, DOUBLES, budget()).visits([1, 0]);
  expect(first / 1e30).toBeCloseTo(1, 14);
});

test("in fractions, a fair walk from the middle of 5 states visits them 1, 2, 3, 2 and 1 times", () => {
  const weights = fractions(budget());
  const half = fraction(1, 2);
  const rows = [0, 1, 2, 3, 4].map((state) => ({
    to: new Map([state - 1, state + 1].filter((to) => to >= 0 && to < 5).map((to) => [to, half])),
    out: state % 4 === 0 ? half : weights.zero,
  }));
  const visits = new Elimination(rows, false, weights, budget()).visits([0, 0, 1, 0, 0].map((one) => fraction(one)));
  expect(visits.map(({ top, bottom }) => [top / bottom, top % bottom])).toEqual(
    [1n, 2n, 3n, 2n, 1n].map((one) => [one, 0n]),
  );
});
