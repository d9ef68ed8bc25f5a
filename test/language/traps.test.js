import { describe, expect, test } from "vitest";
import { ask, fromText, odds, sayAnswer, simulate, trace } from "../../src/index.js";
import { bardo, faultFile } from "../helpers.js";

const rulesWith = (value) => `param n = 3\nparam hit = 2d8\nstate list[2] = d6\nrebirth: record r = ${value}`;
const one = async (value, question, options) => (await ask(fromText(rulesWith(value)), question, options))[0];

function hintFor(value) {
  try {
    fromText(rulesWith(value));
  } catch (error) {
    return error.diagnostics[0].hint;
  }
  return undefined;
}

test("the `max` or `min` of one number is refused, and a list's is not", async () => {
  expect(["max(2d20)", "min(3d6)", "max(hit)", "max(n + 1)"].map(hintFor)).toEqual(
    ["2d20kh1", "3d6kl1", "2d8kh1", "2d20kh1"].map((offer) => expect.stringContaining(`\`${offer}\``)),
  );
  await expect(one("d6", "mean(max(r / 2))")).rejects.toThrow(/only one number/);
  expect((await one("max(list)", "mean(r)")).fraction).toBe("161/36");
});

test("a bare number after `cs` is a spelling on which rollers disagree", async () => {
  expect(hintFor("1d20cs20")).toBe("Write `1d20cs=20` to count the dice that show 20, or `1d20` for the roll itself.");
  expect((await one("1d20cs=20", "mean(r)")).fraction).toBe("1/20");
});

test.each(
  "4d10!>=9cs>=7 4d10!>9 4d10!!=9 d6!=6 2d6r 2d6r1 2d6r<2 2d6r>=5 2d6ro<2 2d6rr>(n) 5d10>8 5d10>=n 5d10<(n+1) 5d10≠8 5d10=-1 5d10cs>=8>3 5d10cs>8 5d10cs(n) 4d6d1 2dF>=0 3d6>=d6".split(
    " ",
  ),
)("every spelling that is offered for %s can be read", (value) => {
  const offered = [...hintFor(value).matchAll(/`([^`]*)`/g)].map(([, text]) => text).filter((text) => text !== "while");
  expect(offered.length).toBeGreaterThan(0);
  expect(offered.map(hintFor)).toEqual(offered.map(() => undefined));
});

describe("an error while rolling names the life and the state", () => {
  const WORDS = /covers 7\. It happens in life 3, with scars = 3\./;

  test.each(["exact", "simulate"])("by the method %s", async (method) => {
    await expect(odds(faultFile("gap-state"), { lives: 5, method })).rejects.toThrow(WORDS);
    const indirect =
      "state kin = elf in elf, orc\nstate n = 0\ntable t:\n  0-1: 1\nrebirth:\n  n += 1\n  let sum = n + (kin == orc)\n  record r = t(sum)";
    await expect(ask(fromText(indirect), "mean(r) after 3", { method })).rejects.toThrow(
      /in life 2, with n = 2, kin = elf\./,
    );
    await expect(ask(fromText("state n = 6 / (d2 - 1)\nrebirth: pass"), "mean(n)", { method })).rejects.toThrow(
      /while the soul is set up/,
    );
  });

  test("in the long run, a tally and a story", async () => {
    await expect(ask(faultFile("gap-state"), "chance(alive) ever")).rejects.toThrow(WORDS);
    await expect(simulate(faultFile("gap-state"))).rejects.toThrow(WORDS);
    expect(() => trace(faultFile("gap-state"))).toThrow(/in life (\d), with scars = \1\./);
  });
});

test("a ratio lacks its `about` only if it is exact", async () => {
  expect(sayAnswer(await one("15d6", "chance(r >= 88)"))).toMatch(/, about 1 in 3,500,000,000$/);
  expect(sayAnswer(await one("12d6", "chance(r == 12)"))).toMatch(/, 1 in 2,176,782,336$/);
  expect(sayAnswer(await one("(d6 == 1) or 14d6 == 14", "chance(r)", { fractions: false }))).toMatch(/, about 1 in 6$/);
});

test("`--fractions` says why there is none", async () => {
  const loop = fromText("state n = 0\nrebirth:\n  while d6 == 6: n += 1");
  expect((await ask(loop, "mean(n)", { fractions: true }))[0].note).toMatch(/no fraction, since a loop/);
  expect((await one("d6", "sd(r)", { fractions: true })).note).toMatch(/square root/);
  expect(bardo(["ask", "bushes", "chance(zombie)", "--fractions", "--method", "simulate"]).stdout).toMatch(
    /no fraction, since this was simulated/,
  );
});
