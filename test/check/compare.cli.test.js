import { describe, expect, test } from "vitest";
import { compare, fromText } from "../../src/index.js";
import { HOUSE } from "./helpers.js";

const ROLLED = { method: "simulate" };

describe("compare", () => {
  test("lists what moved, biggest first, in words", async () => {
    const [{ moves, unchanged, added }] = await compare([
      fromText(HOUSE),
      fromText(`${HOUSE.replace("risk = 1", "risk = 2").replace("d4", "d8")}  mark seen`),
    ]);
    expect(moves.map(({ words }) => words)).toEqual([
      "Wait: mean 2.5 to 4.5",
      "Still alive: 83.3% to 66.7%, 20% less often",
      "Rises as a zombie: 16.7% to 33.3%, twice as often",
    ]);
    expect([unchanged, added]).toEqual([1, ["mark seen"]]);
  });

  test("sees a record vanish while survival moves too", async () => {
    const rules = (made, dies) =>
      fromText(`fate dead\nrebirth:\n  if d6 <= ${made}: record r = d6\n  if d6 <= ${dies}: end dead`);
    expect((await compare([rules(3, 2), rules(0, 4)]))[0].moves[0].words).toBe(
      "R: the share of souls counted goes from 50% to 0%",
    );
  });

  test("keeps noise apart", async () => {
    const rewritten = fromText(HOUSE.replace("d6 <= risk", "d12 > 12 - 2 x risk"));
    for (let seed = 1; seed <= 20; seed++) {
      const [{ moves, noise }] = await compare([fromText(HOUSE), rewritten], {
        ...ROLLED,
        souls: 50_000,
        lives: 3,
        seed,
      });
      expect(moves).toEqual([]);
      expect(noise.length).toBeGreaterThan(1);
    }
  });
});
