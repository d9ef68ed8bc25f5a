import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, fromText } from "../../src/index.js";
import { FACES, limitOf, matrixOf, product, randomChain } from "./chains.js";

const FATES = { [-1]: "saved", [-2]: "lost" };

function rulesOf(chain) {
  const rows = chain.flatMap((faces, state) => [
    `    ${state}:`,
    "      on d6:",
    ...faces.map((to, face) => `        ${face + 1}: ${to < 0 ? `end ${FATES[to]}` : `place = ${to}`}`),
  ]);
  return ["state place = 0", "fate saved", "fate lost", "rebirth:", "  on place:", ...rows].join("\n");
}

/** Where souls are after very many lives, and one life later. The two ends are the last two states. */
function longRunOf(chain) {
  const ends = [chain.length, chain.length + 1];
  const whole = [
    ...chain.map((faces) => faces.map((to) => (to < 0 ? ends[-1 - to] : to))),
    ...ends.map((end) => Array(FACES).fill(end)),
  ];
  const matrix = matrixOf(whole);
  const limit = limitOf(matrix);
  return { late: limit[0], later: product(limit, matrix)[0] };
}

test("`ever` agrees with matrix powers, also where souls are caught in closed components", async () => {
  const seen = { caught: 0, several: 0 };
  for (const chain of fc.sample(randomChain, { seed: 1, numRuns: 120 })) {
    const { late, later } = longRunOf(chain);
    const places = chain.map((_, place) => `chance(alive and place == ${place}) ever`);
    const questions = [...places, "chance(saved) ever", "chance(lost) ever", "mean(lives) ever"];
    const text = rulesOf(chain);
    const answers = await ask(fromText(text), questions, { method: "exact", threads: 1 });
    late.forEach((chance, index) => {
      if (Math.abs(chance - later[index]) < 1e-9) expect(answers[index].value, text).toBeCloseTo(chance, 10);
    });
    const homes = new Set(late.slice(0, -2).flatMap((chance, place) => (chance > 1e-9 ? [place >> 1] : [])));
    expect(answers.at(-1).infinite, text).toBe(homes.size > 0 ? "above" : undefined);
    seen.caught += Number(homes.size > 0);
    seen.several += Number(homes.size > 1);
  }
  expect(seen.caught).toBeGreaterThan(30);
  expect(seen.several).toBeGreaterThan(5);
});

test("a chain that is too big blames a name as it is spelt", async () => {
  const rules = "state hit_1 = 0\nstate hit = 0\nrebirth:\n  hit_1 = (hit_1 x 7 + d1000) mod 10000019\n  hit = 1";
  const asking = ask(fromText(rules), "median(hit_1) after 50", { method: "exact", work: 100_000 });
  await expect(asking).rejects.toThrow(/`hit_1`/);
});
