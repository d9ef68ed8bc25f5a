import { expect, test } from "vitest";
import { ask, load, outlineOf } from "../../src/index.js";

const EXACT = { method: "exact" };

test("Nephilim's Ka and Khaiba are exact over 12 lives, and its skills are simulated", async () => {
  const questions = [
    "distribution(ka given alive) after 12",
    "distribution(khaiba given alive) after 12",
    "chance(spent) after 12",
  ];
  const answers = await ask("nephilim", [...questions, "mean(best_skill) after 12"], { souls: 10_000 });
  expect(answers.map(({ method }) => method)).toEqual(["exact", "exact", "exact", "simulated"]);
  for (const { name } of outlineOf(load("nephilim")).variants)
    for (const answer of await ask(`nephilim@${name}`, questions, EXACT)) expect(answer.method).toBe("exact");
  await expect(ask("nephilim", "mean(best_skill) after 12", EXACT)).rejects.toThrow(
    /too big to solve exactly.*`skills\[1]`/,
  );
});
