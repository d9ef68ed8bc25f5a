import fc from "fast-check";
import { expect, test } from "vitest";
import { expandDice } from "../../src/program/expand.js";
import { Interpreter } from "../../src/program/interpret.js";
import { RangeAnalysis, UNBORN } from "../../src/program/passes/analyse.js";
import { RangeEnv } from "../../src/program/passes/range-env.js";
import { rangeOfOp } from "../../src/program/passes/ranges.js";
import { LIVES } from "../../src/program/program.js";
import { hostFor, lowered, sampleRules, unlessFaulty } from "./helpers.js";

const PLAIN = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => Math.floor(a / b),
  mod: (a, b) => ((a % b) + b) % b,
  distance: (a, b) => Math.abs(a - b),
  min: Math.min,
  max: Math.max,
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
};
const smallRange = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.nat(7)).map(([low, more]) => [low, low + more]);
const valuesIn = ([low, high]) => Array.from({ length: high - low + 1 }, (_, above) => low + above);

test.each(Object.keys(PLAIN))("the range of `%s` holds every result, and but for `mod` nothing more", (op) => {
  const property = fc.property(smallRange, smallRange, (a, b) => {
    const results = valuesIn(a).flatMap((x) => valuesIn(b).map((y) => PLAIN[op](x, y)));
    const finite = results.filter(Number.isFinite);
    fc.pre(finite.length > 0);
    const [low, high] = rangeOfOp(op, a, b);
    const [least, greatest] = [Math.min(...finite), Math.max(...finite)];
    return op === "mod" ? low <= least && greatest <= high : low === least && high === greatest;
  });
  expect(fc.check(property, { seed: 1, numRuns: 500 }).counterexample).toBeNull();
});

/** How souls can stand after any of their first `lives` lives. */
function standing(program, lives) {
  const analysis = new RangeAnalysis();
  const { alive, ended } = analysis.lifetime(
    program,
    analysis.run(program.setup, UNBORN)?.with(LIVES, [1, lives]),
    lives,
  );
  return RangeEnv.join(alive, ended);
}

test.each([
  ["n = 2d6 - d4", [-2, 11]],
  ["n += d6", [1, 60]],
  ["n = min(n + d6, 8)", [1, 8]],
  ["n = 4d6kh3", [3, 18]],
  ["n = d20\n  if n > 15: n = 15", [1, 15]],
  ["n = 0\n  repeat 5: n += d4", [1, 20]],
  ["n = d6\n  while n < 10: n += 3", [10, 12]],
])("over 10 lives, `%s` lies in %j", (body, range) => {
  const { program, variableOf } = lowered(`state n = 0\nrebirth:\n  ${body}`);
  const [low, high] = standing(program, 10).get(variableOf("n"));
  expect(low).toBeGreaterThanOrEqual(range[0]);
  expect(high).toBe(range[1]);
});

test("no soul of any random rules leaves its ranges", () => {
  let compared = 0;
  for (const text of sampleRules(80)) {
    const { program, variableOf } = lowered(text);
    const ranges = standing(program, 6);
    const soul = new Interpreter(expandDice(program), hostFor(1));
    const watched = [variableOf("a"), variableOf("b"), variableOf("list") + 1];
    const isInside = (one) => ranges.get(one)[0] <= soul.frame[one] && soul.frame[one] <= ranges.get(one)[1];
    const live = () => {
      soul.newSoul();
      for (let life = 0; life < 6 && soul.alive; life++, compared++) {
        soul.live();
        if (!watched.every(isInside)) expect.fail(`${soul.frame.join()} is out of range in\n${text}`);
      }
    };
    for (let souls = 0; souls < 40; souls++) unlessFaulty(live);
  }
  expect(compared).toBeGreaterThan(10_000);
});
