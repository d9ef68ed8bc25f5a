import { describe, expect, test } from "vitest";
import { fromText, lint } from "../../src/index.js";
import { BUNDLED, EXAMPLES } from "../helpers.js";

describe("lint", () => {
  const findings = async (rules) => (await lint(fromText(`fate out\n${rules}\n  if d2 == 1: end out`))).findings;

  test.each([
    ["rebirth:\n  on 9d10:\n    10-90: pass", "9", [9]],
    ["rebirth:\n  on d1000000000:\n    1-499: pass\n    501+: pass", "500", [500]],
    ["table t:\n  1: 0\nrebirth:\n  if d1000 == 7 and d1000 == 8: record r = t(1 + (d1000 == 9))", "2", [7, 8, 9]],
  ])("finds a gap hit once in a billion rolls: %j", async (rules, value, rolls) => {
    const [fault] = await findings(rules);
    expect(fault).toMatchObject({
      severity: "fault",
      basis: "proved",
      message: expect.stringContaining(`covers ${value}.`),
      chance: { within: "ever" },
    });
    // A soul lives two lives on average.
    expect(fault.chance.value / 2e-9).toBeCloseTo(1, 6);
    expect(fault.rolls.map(({ result }) => result)).toEqual(rolls);
  });

  test("follows a fault across lives, and under a listed setting", async () => {
    const [fault] = await findings(
      "param top = 2 in 2..3\nstate n = 0\ntable t:\n  0-2: 0\nrebirth:\n  if d6 == 6: n = min(top, n + 1)\n  record r = t(n)",
    );
    expect(fault.cases).toEqual(["top = 3"]);
    expect(fault.rolls.filter(({ dice }) => dice === "d6").map(({ life, result }) => [life, result])).toEqual([
      [1, 6],
      [2, 6],
      [3, 6],
    ]);
  });

  test("finds overlaps that only a listed setting brings", async () => {
    expect(
      (await findings("param n = 2 in 1..4\nrebirth:\n  on d3:\n    1..n: pass\n    3: pass")).map(
        ({ severity, cases }) => [severity, cases],
      ),
    ).toEqual([
      ["fault", ["n = 1"]],
      ["fault", ["n = 3", "n = 4"]],
    ]);
  });

  test("finds a mistake in an expect line", async () => {
    expect(await findings("expect chance(oot) is 1/2\nrebirth:")).toMatchObject([
      { severity: "fault", hint: "Did you mean `out`?" },
    ]);
  });

  test("remarks on what nothing reaches or uses", async () => {
    const found = await findings(
      "param idle = 1\nparam on_off = 0 in 0, 1\nfate never\nrebirth:\n  let n = 2 x d3\n  on n:\n    3: pass\n    9: end never\n    else: pass\n  if on_off: mark fine\n  if n == 5: pass",
    );
    expect(found.map(({ kind, basis, place, severity }) => [kind, basis, place.line, severity])).toEqual([
      ["unused", "proved", 2, "remark"],
      ["unreached", "proved", 4, "remark"],
      ["unreached", "proved", 8, "remark"],
      ["unreached", "proved", 9, "remark"],
      ["unreached", "proved", 12, "remark"],
    ]);
  });

  test("claims no proof beyond what an exploding die was followed to", async () => {
    const found = await findings("table t:\n  1-200: 0\nrebirth:\n  record r = t(d6!)\n  if d6! > 200: mark huge");
    expect(found.map(({ kind, basis }) => [kind, basis])).toEqual([
      ["unsure", "sampled"],
      ["unreached", "sampled"],
    ]);
  });

  test.each([
    ["state stuck = 0\nrebirth:\n  if d6 == 1: stuck = 1\n  if d6! == 1 and not stuck: end out", "stuck 1"],
    ["state level = 0\nrebirth:\n  level += d2 - 1\n  if level < 5 and d6 == 1: end out", "level 5 or above"],
  ])("finds souls trapped where the chain has no end: %j", async (rules, sign) => {
    expect((await lint(fromText(`fate out\n${rules}`))).findings.map(({ message }) => message)).toContain(
      `A soul at ${sign} can never leave the wheel.`,
    );
  });

  test("tells growth from a bounded state", async () => {
    const found = await findings(
      "state gold = 0\nstate luck = 0\nstate once = 0\nrebirth:\n  gold += d6\n  luck = min(5, luck + 1)\n  if lives == 1: once += d6",
    );
    expect(found.map(({ message, basis }) => [message, basis])).toEqual([["`gold` can grow without bound.", "proved"]]);
  });

  test("says when it could only sample", async () => {
    const found = await findings(
      "state a[8] = d20\ntable t:\n  0-160: 0\nrebirth:\n  for i in 1..8: a[i] = (a[i] x 7 + d20) mod 23\n  record r = t(sum(a))",
    );
    expect(found.filter(({ kind }) => kind === "error" || kind === "unsure").map(({ basis }) => basis)).toEqual([
      "sampled",
    ]);
  });

  test.each([...BUNDLED, ...EXAMPLES])("finds no fault in %s", async (name) => {
    const { findings: found } = await lint(name);
    expect(found.filter(({ severity }) => severity === "fault")).toEqual([]);
    if (name === "vats")
      expect(found[0].message).toMatch(/level_gain = 0 .* a soul at level 6 or below can never leave the wheel/);
  });
});

describe("lint of a party", () => {
  // A member who is spared at the first death can never end, and gains a scar at each later one.
  const member = `state scars = 0\nstate spared = false\nfate out\nrebirth:
  if lives > 1: scars += 1
  if not spared and d2 == 1: end out
  spared = true`;
  const details = async (rules) =>
    (await lint(fromText(rules))).findings.map(({ kind, basis, hint }) => [kind, basis, hint]);

  test("proves of members who are apart what it proves of one", async () => {
    expect(await details(`party 3\n${member}`)).toEqual([
      // Each is spared with an even chance, so all three end one time in eight.
      ["endless", "proved", "87.5% of parties come to that."],
      ["growth", "proved", expect.stringContaining("cap it")],
    ]);
  });

  test("finds no trap where the party can end them all", async () => {
    const kinds = (
      await details(`party 3\n${member}\nadventure:\n  each member: rebirth()\n  if d20 == 1: end out`)
    ).map(([kind]) => kind);
    expect(kinds).toEqual(["growth"]);
  });
});
