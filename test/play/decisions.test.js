import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  ask,
  compare,
  curves,
  fromText,
  lint,
  load,
  odds,
  play,
  simulate,
  sweep,
  trace,
  tune,
  vary,
} from "../../src/index.js";
import { ROOT } from "../helpers.js";

const example = (name) => join(ROOT, "examples", `${name}.rules`);
const one = async (rules, question, options) => (await ask(fromText(rules), question, options))[0];
const fractionOf = async (rules, question, options) => (await one(rules, question, options)).fraction;

const REROLL = `param luck = 1 in 0..1
variant keen:
  play highest mean(kept)
rebirth:
  let roll = d6
  choose again in false, true if luck > 0 usually false
  record kept = d6 if again else roll`;

describe("the language", () => {
  test.each([
    ["choose n in 2..5 usually 9", { 5: "1" }],
    ["choose n in 2..5 usually d6", { 2: "1/3", 3: "1/6", 4: "1/6", 5: "1/3" }],
    ["choose n in 1, 4..5 if false, 8..9 usually 6", { 8: "1" }],
    ["choose n in 7, 3 usually 5", { 7: "1" }],
    ["choose n in hide if false, run, fight usually hide", { run: "1" }],
    ["choose n usually d4 == 1", { 0: "3/4", 1: "1/4" }],
    ["let a = 4\n  let b = 9\n  choose n in a, b usually 8", { 9: "1" }],
  ])("under usual play, `%s` gives %j", async (line, expected) => {
    const { distribution, play: how } = await one(`rebirth:\n  ${line}`, "distribution(n)");
    expect(Object.fromEntries(distribution.map(({ value, fraction }) => [value, fraction]))).toEqual(expected);
    expect(how).toEqual({ how: "usual" });
  });

  test.each([
    ["choose n in 1..3", /Expected `usually`/],
    ["choose n in 1-3 usually 1", /Write a range with `\.\.`/],
    ["choose n in 1..d6 usually 1", /cannot roll dice/],
    ["choose n in hide, run usually 1", /`n` cannot be `1`/],
    ["choose n usually true\n  choose n usually false", /already a decision, on line 7/],
    ["choose n usually true\n  record n = 1", /already a decision/],
    ["choose n usually spend()", /changes the soul/],
    ["record r = 1 if true", /Expected `else`/],
  ])("`%s` is refused", (line, message) => {
    const rules = `state gold = 1\ndef spend():\n  gold -= 1\n  return 1\nfate gone\nrebirth:\n  ${line}`;
    expect(() => fromText(rules)).toThrow(message);
  });

  test.each([
    ["highest median(kept)", /is a `chance` or a `mean`/],
    ["highest mean(kept given again)", /mean\(kept if again else 0\)/],
    ["highest mean(kept) ever", /total\(kept\)/],
  ])("the aim `%s` is refused", async (aim, message) => {
    await expect(one(REROLL, aim)).rejects.toThrow(message);
  });

  test("an aim on a record that some souls lack is refused", async () => {
    const rules = "rebirth:\n  choose go usually true\n  if go: record prize = d6";
    await expect(one(rules, "highest mean(prize)")).rejects.toThrow(/some do not record `prize`[^]*total\(prize\)/);
    expect(await fractionOf(rules, "highest mean(total(prize))")).toBe("7/2");
  });

  test("no new word is reserved", async () => {
    const rules = `param play = 1\nparam words = 2\nvariant more:\n  play = 3\nstate choose = 0\nstate highest = 0
rebirth:\n  let usually = play + words\n  choose = usually\n  choose += 1\n  highest = choose`;
    expect(await fractionOf(rules, "mean(highest) with more")).toBe("6");
  });

  test("`A if C else B` rolls only the side that is taken, and is looser than `or`", async () => {
    const rules = "rebirth:\n  let n = d2 - 1\n  record a = 6 / n if n or false else d4 if true else 9\n  record b = n";
    expect(await fractionOf(rules, "mean(a)")).toBe("17/4");
    expect(await fractionOf(rules, "mean(a / 4 / b if b > 0 else 0.5)")).toBe("1");
  });
});

describe("best play", () => {
  // Keep a 4, 5 or 6; or else, for the worst, a 1, 2 or 3.
  test("rerolls a die by the book", async () => {
    expect([await fractionOf(REROLL, "highest mean(kept)"), await fractionOf(REROLL, "lowest mean(kept)")]).toEqual([
      "17/4",
      "11/4",
    ]);
  });

  test("is followed by every tool", async () => {
    const system = fromText(REROLL);
    const best = { variants: ["keen"] };
    const played = { how: "best", aim: "highest mean(kept)" };
    expect((await odds(system, best)).at(-1)).toMatchObject({ value: 4.25, play: played });
    const tally = await simulate(system, { ...best, lives: 2, souls: 100_000 });
    expect([tally.lives[0].records.again[1] / 1e5, tally.lives[1].records.again[1]]).toEqual([
      expect.closeTo(0.5, 1),
      undefined,
    ]);
    const { answers } = await sweep(system, "mean(kept)", { over: ["luck"], play: "lowest mean(kept)" });
    expect(answers.map(({ value }) => value)).toEqual([expect.closeTo(3.5), expect.closeTo(2.75)]);
    expect((await tune(system, "highest mean(kept) is under 4", { over: ["luck"] })).candidates[0].settings).toEqual({
      luck: 0,
    });
    const [{ moves }] = await compare([system, vary(system, best)]);
    expect(moves.find(({ name }) => name === "kept")).toMatchObject({
      before: expect.closeTo(3.5),
      after: expect.closeTo(4.25),
    });
    const [curve] = await curves(system, ["highest mean(total(kept))"], { lives: 2 });
    expect(curve.map(({ value }) => value)).toEqual([expect.closeTo(4.25), expect.closeTo(8.5)]);
  });

  test("a later `play` replaces an earlier one, and an aim ignores both", async () => {
    const options = { variants: ["keen"], play: "lowest mean(kept)" };
    const answers = await ask(fromText(REROLL), ["mean(kept)", "mean(kept) with keen", "highest mean(kept)"], options);
    expect(answers.map(({ fraction }) => fraction)).toEqual(["11/4", "17/4", "17/4"]);
  });

  test("`trace` gives each option's worth, with what was gained so far", () => {
    const { lives } = trace(fromText(REROLL), { play: "highest mean(total(kept)) after 2", lives: 2 });
    const eventOf = (life, kind) => lives[life].events.find((event) => event.kind === kind);
    const before = eventOf(1, "record").value;
    expect(eventOf(2, "choose").options).toEqual([
      { value: false, worth: before + eventOf(2, "dice").total },
      { value: true, worth: expect.closeTo(before + 3.5) },
    ]);
  });

  test("in a tie the usual option wins, even if it reads what the aim does not, and then the first listed", async () => {
    const rules = (usually) =>
      `state mood = d4\nfate gone\nrebirth:\n  choose n in 1..4 usually ${usually}\n  if d(2 + (n > 1)) == 1: end gone`;
    const taken = async (usually) =>
      (await one(rules(usually), "distribution(n)", { play: "lowest chance(gone)" })).distribution.map(
        ({ value, fraction }) => [value, fraction],
      );
    expect(await taken("3")).toEqual([[3, "1"]]);
    expect(await taken("mood")).toEqual([
      [2, "1/2"],
      [3, "1/4"],
      [4, "1/4"],
    ]);
    expect(await taken("d4")).toEqual([[2, "1"]]);
  });

  test("a player knows how many turns are left", async () => {
    // With three tries at a d6: keep a 5 or 6, and then a 4 or more.
    const rules =
      "rebirth:\n  let n = d6\n  repeat 2:\n    choose again usually false\n    if not again: return\n    n = d6\n    record last = n";
    expect(await fractionOf(`state n = 0\n${rules.replace("let n", "n")}`, "highest mean(n)")).toBe("14/3");
  });

  test("a counter that is only compared stops being counted", async () => {
    const rules =
      "state kills = 0\nfate slain\nrebirth:\n  choose hunt usually true\n  if hunt:\n    kills += 1\n    if d6 == 1: end slain";
    expect(await fractionOf(rules, "highest chance(kills >= 3 and alive) ever")).toBe("125/216");
    const marked = rules.replace("kills += 1", "mark kill");
    expect(
      await fractionOf(marked, "chance(alive) after 9", { play: "highest chance(total(kill) >= 3 and alive) ever" }),
    ).toBe("125/216");
  });

  test("what is infinite is said so, and what has no limit is refused", async () => {
    expect(await ask(example("ferry-wait"), "highest mean(lives) ever")).toMatchObject([
      { value: null, infinite: "above" },
    ]);
    const rules = "state up = 0\nrebirth:\n  choose n in 0..1 usually 0\n  up = 1 - up + 0 x n\n  if n: up += 0";
    await expect(one(rules, "highest mean(up) ever")).rejects.toThrow(/has no limit/);
  });

  // In each, a choice moves the odds by under 1e-12 at a time, and a soul makes it more than 1e12 times.
  test.each([
    [
      "highest chance(won) ever",
      "choose c usually false\n  if d1000000 == 1 and d1000000 == 1:\n    if d10 <= 4 + 2 x c: end won\n    end lost",
    ],
    [
      "highest mean(lives) ever",
      "choose c usually false\n  hp = hp - 1 if d20 <= 4 - 2 x c else min(20, hp + 1)\n  if hp == 0: end lost",
    ],
    [
      "highest chance(won) ever",
      "choose c usually false\n  choose e usually false\n  if not (c and e) and d2 == 1: end won\n  if not (c and e): end lost\n  if 18d6 == 108: end won",
    ],
  ])("`%s` is refused, and not guessed, where ties add up (%#)", async (aim, body) => {
    await expect(one(`state hp = 20\nfate won\nfate lost\nrebirth:\n  ${body}`, aim)).rejects.toThrow(
      /too close to tell apart/,
    );
  });

  test("a soul that surely ends in one way may take as long as it likes", async () => {
    const rules =
      "state hp = 20\nfate lost\nrebirth:\n  choose c usually false\n  hp = hp - 1 if d20 <= 4 - 2 x c else min(20, hp + 1)\n  if hp == 0: end lost";
    expect((await one(rules, "lowest chance(lost) ever")).value).toBe(1);
  });

  test("what dice could do past their cut is not called impossible", async () => {
    const rules = "state r = 0\nrebirth:\n  choose big usually false\n  r = d6! if big else 1";
    expect((await one(rules, "highest chance(r >= 400)")).high).toBeGreaterThan(0);
  });

  test("a decision that does not bear on the aim takes its first option, if `usually` rolls dice", async () => {
    const rules = "rebirth:\n  choose hat in 9, 3 usually 6 x d2 - 3\n  record r = d6";
    expect(await fractionOf(rules, "mean(hat)", { play: "highest mean(r)" })).toBe("9");
  });

  test("gaining for ever beats losing for ever", async () => {
    const rules =
      "state side = 0\nstate gold = 0\nrebirth:\n  if side == 0:\n    choose way in -1, 1 usually -1\n    side = way\n  gold += side";
    expect(await fractionOf(rules, "mean(gold) after 5", { play: "highest mean(gold) ever" })).toBe("5");
  });

  test("an error that only some play reaches is an error of the aim", async () => {
    const rules = "rebirth:\n  choose n in 0..2 usually 1\n  record share = 6 / n";
    expect(await fractionOf(rules, "mean(share)")).toBe("6");
    await expect(one(rules, "lowest mean(share)")).rejects.toThrow(/6 \/ 0/);
    const endless = "fate gone\nrebirth:\n  while true:\n    choose stop usually true\n    if stop: end gone";
    await expect(one(endless, "highest chance(gone)")).rejects.toThrow(/3:3: error: `while true` does not finish/);
  });

  test("on rules with no decision an aim is the plain answer", async () => {
    expect(await ask("bushes", "lowest chance(zombie) ever with start_level = 0")).toMatchObject([{ method: "exact" }]);
    expect(await one("rebirth: record r = 2d6", "highest mean(r)")).toMatchObject({ fraction: "7" });
  });
});

describe("lint", () => {
  test("knows what other ways of playing reach, and remarks on a stand-in", async () => {
    const rules =
      "fate gone\nrebirth:\n  choose n in 0..2 usually d3\n  if n == 0: record share = 6 / n\n  if d2 == 1: end gone";
    const { findings } = await lint(fromText(rules));
    expect(
      findings.map(({ kind, place, cases }) => [kind, place.line, cases]).filter(([kind]) => kind !== "unreached"),
    ).toEqual([
      ["error", 4, ["some ways of playing"]],
      ["stand-in", 3, [""]],
    ]);
    expect((await lint(example("ferry-wait"))).findings.filter(({ kind }) => kind === "unreached")).toEqual([]);
  });
});

describe("`play`", () => {
  test("values each way of playing, and each decision alone", async () => {
    const rules = `${REROLL}\n  choose hat in red, blue usually red\n  choose bonus in 0..2 usually 1\n  record score = kept + bonus`;
    expect(await play(fromText(rules), "highest mean(score)")).toMatchObject({
      usual: expect.closeTo(4.5),
      best: expect.closeTo(6.25),
      worst: expect.closeTo(2.75),
      thumb: expect.closeTo(6.25),
      decisions: [
        {
          name: "again",
          usually: "roll <= 3",
          words: "Yes if roll is 3 or less. Otherwise no.",
          alone: expect.closeTo(5.25),
        },
        { name: "hat", usually: "red", matters: false },
        { name: "bonus", usually: "2", alone: expect.closeTo(5.5), neverTaken: [0, 1] },
      ],
    });
  });

  test("an option's condition guards its bounds, also in `lint` and in a rule of thumb", async () => {
    const system = fromText("rebirth:\n  let price = d3 - 1\n  choose n in 0, 1..(12 / price) if price > 0 usually 0");
    expect(await play(system, "highest mean(n)")).toMatchObject({ best: expect.closeTo(6), thumb: expect.closeTo(6) });
    expect((await lint(system)).findings.filter(({ severity }) => severity === "fault")).toEqual([]);
  });

  test("does not call an option useless that ties for the best", async () => {
    // Bold play is best against the odds, and it stakes 3 at the start.
    const rules = `state gold = 3\nfate rich\nfate broke\nrebirth:\n  choose stake in 0..min(gold, 10 - gold) usually 1
  gold += stake if d10 <= 4 else -stake\n  if gold >= 10: end rich\n  if gold <= 0: end broke`;
    const { best, decisions } = await play(fromText(rules), "highest chance(rich) ever");
    expect(best).toBeCloseTo(548 / 2945, 12);
    expect(decisions[0].neverTaken).not.toContain(3);
  });

  test("gives no advice where it found no best play", async () => {
    const result = await play(
      fromText("state gold = 0\nrebirth:\n  choose big usually false\n  gold = d6 if big else d4"),
      "highest mean(gold) ever",
    );
    expect(result).toMatchObject({ usual: expect.closeTo(2.5), best: null, thumb: null, decisions: [{ cases: [] }] });
  });

  test("finds every corner of a trade-off", async () => {
    // To reroll a 1 gains 2.5 points a sixth of the time, a 2 gains 1.5, and a 3 gains 0.5.
    const { tradeOff } = await play(fromText(REROLL), "highest mean(kept)", { against: "lowest chance(again)" });
    const point = (aim, against) => ({ aim: expect.closeTo(aim, 9), against: expect.closeTo(against, 9) });
    expect(tradeOff).toMatchObject({ usual: point(3.5, 0), isComplete: true });
    expect(tradeOff.curve).toEqual([point(4.25, 3 / 6), point(25 / 6, 2 / 6), point(47 / 12, 1 / 6), point(3.5, 0)]);
  });

  test("gives a reason for a value that is no number", async () => {
    const result = await play(load(example("ferry-wait")), "lowest mean(lives) ever");
    expect(result).toMatchObject({
      usual: null,
      best: 1,
      thumb: 1,
      worst: null,
      reasons: { usual: expect.stringMatching(/infinite/) },
    });
  });
});
