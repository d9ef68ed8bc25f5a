import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ask, check, fromText, sayAnswer, tune } from "../../src/index.js";
import { bardo, faultFile, folder } from "../helpers.js";
import { judged, verdictOf } from "./helpers.js";

const ROLLED = { method: "simulate" };
const textOf = (name) => readFileSync(faultFile(name), "utf8").replace(/^expect.*\n/gm, "");
const one = async (rules, question, options) => (await ask(fromText(rules), question, options))[0];

describe("quantiles of the long run", () => {
  test("are solved, though the chain has no end", async () => {
    // The least n with 0.9999^n at most a half.
    const median = Math.ceil(Math.log(0.5) / Math.log(0.9999));
    expect((await check(faultFile("median-lives")))[0].claims[0]).toMatchObject({
      verdict: "fails",
      answer: { value: median },
    });

    // The chance of reaching each sum of gold alive, by the renewal equation.
    const reached = [1];
    let [gold, ended] = [0, 0];
    while (ended < 0.5) {
      gold++;
      const arriving = reached.slice(Math.max(0, gold - 6), gold).reduce((sum, chance) => sum + chance / 6, 0);
      reached.push(arriving * 0.9999);
      ended += arriving * 0.0001;
    }
    expect((await check(faultFile("median-gold")))[0].claims[0]).toMatchObject({
      verdict: "fails",
      answer: { value: gold },
    });
  });

  test.each([
    ["median-lives", "median(lives) ever", 6932],
    ["median-gold", "median(gold) ever", 24_261],
  ])("when simulated, %s gives only the bound that is known", async (name, question, truth) => {
    const answer = await one(textOf(name), question, { ...ROLLED, souls: 20_000 });
    expect(answer).toMatchObject({ value: null, reason: expect.stringMatching(/only bounded/) });
    expect(answer.high).toBeGreaterThan(truth);
    expect(sayAnswer(answer)).toMatch(/^between [13],\d+ and /);
    expect(answer.low).toBeGreaterThanOrEqual(1000);
    expect(answer.low).toBeLessThan(truth);
    expect((await check(faultFile(name), { ...ROLLED, souls: 20_000 }))[0].claims[0].verdict).toBe("undecided");
  });

  test("so does one that souls who never end put out of reach", async () => {
    expect(sayAnswer((await ask("vats", "quantile(90%, lives) ever", { souls: 20_000 }))[0])).toBe("at least 1,000");
  });

  test("a distribution shows the souls that had not ended, and claims no open tail", async () => {
    const args = [
      "ask",
      faultFile("median-lives"),
      "distribution(lives) ever",
      "--method",
      "simulate",
      "--souls",
      "100k",
    ];
    const [{ distribution, unfinished }] = JSON.parse(bardo([...args, "--json"]).stdout);
    expect(unfinished.low).toBeLessThan(0.9999 ** 1000);
    expect(unfinished.high).toBeGreaterThan(0.9999 ** 1000);
    expect(distribution.reduce((sum, { chance }) => sum + chance, unfinished.chance)).toBeCloseTo(1, 9);
    expect(distribution[0].high).toBeLessThan(0.001);
    const { stdout } = bardo(args);
    expect(stdout).toMatch(/^ +not ended +90\.\d%/m);
    expect(stdout).not.toMatch(/or more/);
    expect(bardo([...args, "--format", "csv"]).stdout).toMatch(/,not ended,0\.90/);
  });
});

describe("a mean", () => {
  test("that a rare soul makes infinite is under no number, and what is offered can be decided", async () => {
    for (const souls of [20_000, 2 ** 22]) {
      const [{ verdict, hint }] = await judged(textOf("undying"), ["mean(lives) ever is under 3"], {
        ...ROLLED,
        souls,
      });
      expect(verdict).toBe("undecided");
      const [, question, claim] = /about `(.*?)`, or `(.*?)`/.exec(hint);
      const offered = await judged(textOf("undying"), [`${question} is under 3`, `mean(lives) ever ${claim}`], {
        ...ROLLED,
        souls: 2 ** 22,
      });
      expect(offered.map((found) => found.verdict)).toEqual(["holds", "holds"]);
    }
  });

  test("is not exact by a cut that hides souls who never end", async () => {
    const rules =
      "state n = 3\nfate broke\nrebirth:\n  if n >= 5000: return\n  n += 2 x (d3 == 1) - 1\n  if n <= 0: end broke";
    expect(await one(rules, "mean(lives) ever")).toMatchObject({ assumed: ["high"] });
    expect(await verdictOf(rules, "mean(lives) ever is 9")).toBe("undecided");
    // Without that haven, the drift towards ruin is a proof.
    expect(await verdictOf(rules.replace("  if n >= 5000: return\n", ""), "mean(lives) ever is 9")).toBe("holds");
  });

  test("allows for a rare long loop", async () => {
    expect(await one(textOf("long-loop"), "mean(gold)")).toMatchObject({
      method: "exact",
      value: expect.closeTo(0.175, 12),
    });
    for (let seed = 1; seed <= 5; seed++)
      expect((await one(textOf("long-loop"), "mean(gold)", { ...ROLLED, souls: 100_000, seed })).high).toBeGreaterThan(
        0.175,
      );
    expect((await check(faultFile("long-loop")))[0].claims[0].verdict).toBe("fails");
    expect((await check(faultFile("long-loop"), { ...ROLLED, souls: 2 ** 20 }))[0].claims[0].verdict).toBe("undecided");
  });

  // Each truth is a textbook mean: geometric, negative binomial, or Wald's.
  test.each([
    ["an exploding die", "rebirth: gold += d6!", "mean(gold) after 3", 12.6],
    ["exploding dice that are kept", "rebirth: gold += 3d2!!kh3", "mean(gold)", 9],
    [
      "a loop that counts down",
      "rebirth:\n  let n = d20\n  while n > 0:\n    n -= 1\n    gold += d6",
      "mean(gold)",
      36.75,
    ],
    [
      "a loop that counts up by chance",
      "rebirth:\n  let n = 0\n  while n < 5:\n    if d4 == 1: n += 1\n    gold += 1",
      "mean(gold)",
      20,
    ],
    ["a loop with a least chance to stop", "rebirth:\n  while d100 > 10: gold += 1", "mean(gold)", 9],
    ["a loop that needs two dice to stop", "rebirth:\n  while d6 + d6 < 12: gold += 1", "mean(gold)", 35],
    ["an end with a least chance", "fate gone\nrebirth:\n  gold += d6\n  if d4 == 1: end gone", "mean(gold) ever", 14],
    ["an end after some lives", "fate gone\nrebirth:\n  gold += d6\n  if lives >= 8: end gone", "mean(gold) ever", 28],
    [
      "three strikes",
      "state n = 0\nfate out\nrebirth:\n  if d2 == 1: n += 1\n  if n >= 3: end out",
      "mean(lives) ever",
      6,
    ],
  ])("is decided by dice where the rules bound it: %s", async (_, rules, question, truth) => {
    const whole = `state gold = 0\n${rules}`;
    const claims = [`${question} is ${truth} within ${truth / 100}`, `${question} is under ${truth * 0.98}`];
    expect((await judged(whole, claims, { ...ROLLED, souls: 2 ** 24 })).map(({ verdict }) => verdict)).toEqual([
      "holds",
      "fails",
    ]);
    expect(await one(whole, question, ROLLED)).not.toHaveProperty("assumed");
  });

  test("whose interval rests on an assumption says so beside the number, and meets no goal", async () => {
    const rules =
      "param k = 7 in 7..8\nstate gold = 0\nrebirth:\n  let n = d1000\n  while n mod k != 3:\n    n = (n x 5 + d1000) mod 1009\n    gold += 100";
    const cwd = folder({ "a.rules": rules });
    const args = ["ask", "a.rules", "mean(gold)", "--method", "simulate"];
    expect(bardo(args, { cwd }).stdout).toMatch(
      /\(95% interval [\d.]+ to [\d.]+, assuming no rare extreme was missed\)\n.*`while` loop/,
    );
    expect(bardo([...args, "--format", "markdown"], { cwd }).stdout).toMatch(/to [\d.]+, assuming no rare extreme/);
    const { candidates } = await tune(fromText(rules), "mean(gold) is under 620", { ...ROLLED, souls: 100_000 });
    expect(candidates.map(({ met }) => met)).toEqual([false, false]);
  });

  test("of a total that overflows is that error, and one that stops just short is right", async () => {
    await expect(ask(faultFile("overflow"), "mean(gold) ever")).rejects.toThrow(
      /overflows: 2146000000 \+ 2000000.* in life 1,074/,
    );
    await expect(one(textOf("overflow").replace("+=", "-="), "mean(gold) ever")).rejects.toThrow(/overflows/);
    await expect(one(textOf("overflow"), "chance(gold > 5) ever")).rejects.toThrow(/overflows/);
    const rare = textOf("overflow").replace("gold +=", "if d1000000 == 1: gold +=");
    expect((await one(rare, "mean(gold) ever")).value).toBeCloseTo(20_000, 6);
    const timed = textOf("overflow").replace("d10000 == 1", "lives >= 1073");
    expect(await one(timed, "mean(gold) ever")).toMatchObject({ method: "exact", value: 2_146_000_000 });
  });

  test("of totals that cancel has its limit", async () => {
    const rules = textOf("net-drift");
    expect((await one(rules, "mean(total(m) - lives) ever")).fraction).toBe("-3/2");
    expect((await one(rules, "mean(total(m) / 3 - lives / 3) ever")).fraction).toBe("-1/2");
    expect((await one(rules, "mean(2 x total(m) - lives) ever")).infinite).toBe("above");
    // A load that is picked up and put down is carried a third of the time.
    const porter =
      "state load = 0\nstate has = 0\nrebirth:\n  if has and d2 == 1:\n    load -= 6\n    has = 0\n  elif not has and d4 == 1:\n    load += 6\n    has = 1";
    expect((await one(porter, "mean(load) ever")).value).toBeCloseTo(2, 12);
    expect((await one("state n = 0\nrebirth: n += d4 - 2", "mean(n) ever")).infinite).toBe("above");
    expect((await one("state n = 0\nrebirth: n += d3 - 2", "mean(n) ever")).cause).toEqual({ code: "wanders" });
  });
});

describe("rules with heavy tails, long loops and souls that never end", () => {
  const rare = fc.constantFrom(2, 6, 50, 3_000, 100_000, 10_000_000);
  const piece = fc.oneof(
    fc.constantFrom("gold += d6", "gold += d4!", "gold -= d3", "gold += 1"),
    fc.tuple(rare, fc.constantFrom(30, 1_000, -1_000)).map(([die, prize]) => `if d${die} == 1: gold += ${prize}`),
    fc
      .tuple(rare, fc.constantFrom(3, 150, 2_000))
      .map(([die, turns]) => `n = 0\n  if d${die} == 1: n = ${turns}\n  while n > 0:\n    n -= 1\n    gold += 1`),
    fc
      .tuple(rare, fc.constantFrom(150, 900))
      .map(
        ([die, turns]) =>
          `n = 0\n  if d${die} == 1: n = 1\n  while n != 0:\n    n = (n + 1) mod ${turns}\n    gold += 1`,
      ),
    fc.constantFrom(2, 5, 20).map((die) => `while d${die} > 1: gold += 1`),
  );
  const rulesText = fc
    .record({
      pieces: fc.array(piece, { minLength: 1, maxLength: 3 }),
      calming: rare,
      exit: fc.constantFrom("d2 == 1", "d10 == 1", "d200 == 1", "lives > 6", "d3 == 1 and lives > 2"),
      shelter: fc.constantFrom("not calm", "(not calm or d1000 == 1)", "true"),
    })
    .map(({ pieces, calming, exit, shelter }) =>
      [
        "state gold = 0",
        "state calm = false",
        "fate gone",
        "rebirth:",
        "  let n = 0",
        ...pieces.map((line) => `  ${line}`),
        `  if d${calming} == 1: calm = true`,
        `  if ${shelter} and ${exit}: end gone`,
      ].join("\n"),
    );
  const QUESTIONS = [
    "mean(gold)",
    "mean(gold) after 4",
    "sd(gold)",
    "mean(gold given alive) after 2",
    "mean(gold) ever",
    "mean(lives) ever",
    "mean(gold given gone) ever",
    "mean(calm) ever",
    "chance(gone) ever",
    "chance(calm given gone) ever",
    "median(lives) ever",
    "quantile(99%, lives) ever",
    "quantile(90%, gold) after 2",
  ];

  test("no simulated verdict contradicts the exact answer", async () => {
    const seen = { solved: 0, infinite: 0, holds: 0, fails: 0, undecided: 0 };
    const runs = Number(process.env.FUZZ_RUNS ?? 200) / 4;
    const property = fc.asyncProperty(
      rulesText,
      fc.constantFrom(3, 20, 1_000),
      fc.nat(1_000),
      async (rules, maxLives, seed) => {
        const answers = await ask(fromText(rules), QUESTIONS, {
          souls: 1,
          maxLives: 1,
          threads: 1,
          fractions: false,
          work: 2e6,
        });
        const claims = answers.flatMap(({ question, method, value, infinite, assumed, statistic }) => {
          if (method !== "exact" || assumed || !(infinite || typeof value === "number")) return [];
          seen[infinite ? "infinite" : "solved"]++;
          const truth = infinite ? (infinite === "above" ? Infinity : -Infinity) : value;
          const near = infinite
            ? [-1000, 3, 1000]
            : [-0.5, -0.05, -0.001, 0.001, 0.05, 0.5].map((step) => value + step * (Math.abs(value) || 1));
          return near
            .filter((bound) => statistic !== "chance" || (bound > 0 && bound < 1))
            .flatMap((bound) => [
              { text: `${question} is under ${bound}`, isTrue: truth < bound },
              { text: `${question} is over ${bound}`, isTrue: truth > bound },
            ]);
        });
        fc.pre(claims.length > 0);
        const verdicts = await judged(
          rules,
          claims.map(({ text }) => text),
          { ...ROLLED, souls: 4_000, threads: 1, maxLives, seed },
        );
        verdicts.forEach(({ verdict }, index) => {
          seen[verdict]++;
          expect(verdict, claims[index].text).not.toBe(claims[index].isTrue ? "fails" : "holds");
        });
      },
    );
    await fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: runs, endOnFailure: true });
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(runs / 5);
  }, 0);
});

test("an overflow is not taken for the end of a soul", async () => {
  const rules = "state xp = 0\nstate lich = d2 == 1\nfate dead\nrebirth:\n  xp += 1000\n  if not lich: end dead";
  expect(await verdictOf(rules, "quantile(90%, lives) ever is under 3000000", { souls: 20_000 })).not.toBe("holds");
  // The mean of a geometric wait is 5,000, and xp overflows after 2,148 lives.
  const rich = "state xp = 0\nfate dead\nrebirth:\n  xp += 1000000\n  if d5000 == 1: end dead";
  const verdict = await verdictOf(rich, "mean(lives) ever is under 2500", { souls: 20_000 });
  expect(verdict).not.toBe("holds");
});
