import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, check, fromText, play } from "../../src/index.js";
import { ROOT } from "../helpers.js";

const PIG = join(ROOT, "bench/pig.rules");
const AIMS = [
  ["lucky-saves", "lowest chance(dead) ever"],
  ["hero-points", "lowest chance(dead) after 3"],
  ["spending", "highest mean(spells - 2 x khaiba - 100 x spent) after 8"],
  ["ferry-wait", "highest chance(across) ever"],
].map(([name, aim]) => [name, aim, join(ROOT, "examples", `${name}.rules`)]);

test.each(AIMS)("in %s, a short rule of thumb gains 90% of what there is to gain", async (_, aim, file) => {
  const { usual, best, thumb, decisions } = await play(file, aim);
  let text = readFileSync(file, "utf8");
  for (const { name, usually } of decisions) {
    expect(usually.match(/[<>=!]=|[<>]/g)?.length ?? 0).toBeLessThanOrEqual(8);
    text = text.replace(new RegExp(`(choose ${name} .*usually )[^"]*`), `$1${usually} `);
  }
  const [pasted] = await ask(fromText(text), aim.replace(/^\w+ /, ""), { method: "exact" });
  expect(pasted.value).toBe(thumb);
  expect((thumb - usual) / (best - usual)).toBeGreaterThan(0.9);
});

test.each([...AIMS, ["pig", "lowest mean(lives) ever", PIG]])(
  "in %s, dice that play best agree",
  async (_, aim, file) => {
    const [[solved], [rolled]] = await Promise.all(
      ["exact", "simulate"].map((method) => ask(file, aim, { method, souls: 400_000 })),
    );
    expect([solved.method, rolled.method]).toEqual(["exact", "simulated"]);
    expect(Math.abs(rolled.value - solved.value)).toBeLessThan(
      Math.min(rolled.high - rolled.low, 0.03 * Math.abs(solved.value) + 0.1),
    );
  },
);

test("Pig has its published values, and PRISM's for a goal of 500", async () => {
  expect(await check(PIG)).toMatchObject([{ passed: true }]);
  expect((await ask(PIG, "lowest mean(lives) ever with goal = 500"))[0].value).toBeCloseTo(61.636832023498, 10);
});

test("what is too big is refused, with the names that make it so", async () => {
  await expect(ask("nephilim", "lowest chance(spent) ever")).rejects.toThrow(/too big to solve: it must follow `ka`/);
});
