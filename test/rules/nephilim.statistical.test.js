import { describe, expect, test } from "vitest";
import { ask, load } from "../../src/index.js";

describe("the Nephilim's skills", () => {
  const meanOf = async (system, subject, lives) =>
    (await ask(system, `mean(${subject} given alive) after ${lives}`, { souls: 50_000 }))[0].value;

  test("each host brings its own Life Experience, unless all share their skills", async () => {
    // A host's own is its share, (5 x 45.5 + 10 x 13) / 8 rounded down, and its age; a life adds only a few points.
    expect(await meanOf("nephilim", "life_experience", 10)).toBeGreaterThan(44.2 + 45.5);
    expect(await meanOf("nephilim", "life_experience", 10)).toBeLessThan(44.2 + 45.5 + 5);
    expect(await meanOf("nephilim@same_skills", "life_experience", 10)).toBeCloseTo(291, -0.5);
    expect(await meanOf(load("nephilim", { set: { skill_overlap: 100, new_skills: 0 } }), "further_skills", 4)).toBe(3);
  });

  test("a technique that is developed brings that life's Ka", async () => {
    const [developed, gain, never] = await ask("nephilim@self_taught", [
      "chance(developed_technique) after 2 with start_ka = 30",
      "mean(ka_gain)",
      "mean(ka_gain) with technique_chance = 0",
    ]);
    expect([developed.value, gain.value, never.value]).toEqual([expect.closeTo(0.75, 12), expect.closeTo(2.5, 12), 0]);
  });
});
