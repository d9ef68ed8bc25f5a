import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check as checkSystems } from "../src/check/check.js";
import { ask, check, fromText, load, sayAnswer, tune } from "../src/index.js";
import { bardo, faultFile, folder, ROOT } from "./helpers.js";

const ROLLED = { method: "simulate" };
const textOf = (name) => readFileSync(faultFile(name), "utf8").replace(/^expect.*\n/gm, "");
const one = async (rules, question, options) => (await ask(fromText(rules), question, options))[0];

async function judged(rules, claims, options) {
  const system = fromText([rules, ...claims.map((claim) => `expect ${claim}`)].join("\n"));
  return (await checkSystems([{ system, saved: { file: "a.odds.json" } }], options)).results[0].claims;
}
const verdictOf = async (rules, claim, options) => (await judged(rules, [claim], options))[0].verdict;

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

describe("0 and 100% mean impossible and certain", () => {
  test("so a 1 in 2 billion chance is neither", async () => {
    expect((await check(faultFile("not-zero")))[0].claims.map(({ verdict }) => verdict)).toEqual(["fails", "fails"]);
  });

  test.each([
    ["if 30d6 == 30: end gone", "chance(gone) is 0", "fails"],
    ["if 30d6 == 30: end gone", "chance(alive) is 100%", "fails"],
    ["if 30d6 == 30: end gone", "chance(gone) is over 0", "holds"],
    ["if 30d6 == 30: end gone", "chance(alive) is under 100%", "holds"],
    ["if 30d6 == 30: end gone", "chance(gone) is 1e-10", "fails"],
    ["if 30d6 == 30: end gone", "chance(gone) is 0 within 1e-9", "holds"],
    ["if 500d6 == 500: end gone", "chance(gone) is 0", "fails"],
    ["if d6! == 6: end gone", "chance(gone) is 0", "holds"],
    ["if d6! == 6: end gone", "chance(alive) after 5 is 100%", "holds"],
    ["if d6! == 6: end gone", "chance(gone) ever is 0", "holds"],
    ["if d6! + 1 == 13: end gone", "chance(gone) is over 0", "fails"],
    ["record r = d6!", "chance(r == 6) after 3 is 0", "holds"],
    ["record r = 2d6!", "chance(r >= 2) is 100%", "holds"],
    ["hp -= d6!", "chance(hp == 4) is 0", "holds"],
    ["hp -= d6!\n  if hp <= 0: end gone", "chance(gone) ever is 100%", "holds"],
    ["hp -= d6!\n  if hp <= 0: end gone", "chance(alive) after 10 is 0", "holds"],
    ["let r = d6\n  hp = r\n  while r == 6:\n    r = d6\n    hp += r", "chance(hp == 12) is 0", "holds"],
    ["if d6! == 601: end gone", "chance(gone) is 0", "undecided"],
    ["record r = d6!", "chance(r < 1000) is 100%", "undecided"],
    ["if d6! > 500: hp = 0\n  elif hp == 0: end gone", "chance(gone) after 2 is 0", "undecided"],
  ])("%j: %s %s", async (life, claim, verdict) => {
    expect(await verdictOf(`state hp = 10\nfate gone\nrebirth:\n  ${life}`, claim)).toBe(verdict);
  });
});

describe("saved odds", () => {
  async function afterEdit(before, after, options) {
    const path = join(folder({ "a.rules": before }), "a.rules");
    await check(path, { update: true });
    writeFileSync(path, after);
    return (await check(path, { seed: 9, ...options }))[0];
  }

  test.each([
    ["3d6 == 2", "30d6 == 30", /newly possible/],
    ["30d6 == 30", "3d6 == 2", /no longer possible/],
    ["d6! == 6", "30d6 == 30", /newly possible/],
  ])("see %s become %s", async (before, after, words) => {
    const rules = (test) => `fate gone\nrebirth:\n  if ${test}: end gone`;
    expect((await afterEdit(rules(before), rules(before))).passed).toBe(true);
    const { passed, drift } = await afterEdit(rules(before), rules(after));
    expect(passed).toBe(false);
    expect(drift.moves.find(({ name }) => name === "gone").words).toMatch(words);
  });

  test("see it under a listed setting alone, and for a record", async () => {
    const rules = (test) => `param k = 1 in 1..2\nrebirth:\n  if k == 2 and ${test}: mark m`;
    expect((await afterEdit(rules("3d6 == 2"), rules("30d6 == 30"))).drift.moves).toMatchObject([{ under: "k = 2" }]);
    const recording = (test) => `rebirth:\n  if ${test}: record r = d6`;
    expect((await afterEdit(recording("3d6 == 2"), recording("30d6 == 30"))).passed).toBe(false);
  });

  test("guard listed settings that must be simulated", async () => {
    const before = textOf("setting-before");
    expect((await afterEdit(before, before)).passed).toBe(true);
    const { passed, drift } = await afterEdit(before, textOf("setting-after"));
    expect(passed).toBe(false);
    // A tenth of the souls end for each point of risk in each of three lives.
    expect(drift.moves.find(({ name, under }) => name === "gone" && under === "risk = 3")).toMatchObject({
      before: expect.closeTo(1 - 0.7 ** 3, 2),
      after: expect.closeTo(1 - 0.9 ** 3, 2),
    });
    const richer = await afterEdit(before, before.replace("d1000)", "d1000 + 200 x (risk == 3))"));
    expect(richer.drift.moves).toMatchObject([{ name: "purse", under: "risk = 3" }]);
  });

  test("see a listed value come or go, also in a long list", async () => {
    const before = textOf("setting-before");
    expect((await afterEdit(before, before.replace("1..3", "1, 2, 4"))).drift).toMatchObject({
      added: ["listed value risk = 4"],
      removed: ["listed value risk = 3"],
    });
    const long = (list) => `param k = 0 in ${list}\nrebirth: record r = k`;
    expect((await afterEdit(long("0..9900"), long("0..9849, 9851..9900"))).drift.added).toContain(
      "list of 9900 values for k",
    );
  });

  test("in format 1 still pass, with a note of what they lack", () => {
    const cwd = folder();
    copyFileSync(faultFile("setting-before"), join(cwd, "a.rules"));
    copyFileSync(join(ROOT, "test/stored/format-1-simulated.odds.json"), join(cwd, "a.odds.json"));
    expect(bardo(["check", "a.rules"], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/lacks 9 figures under listed settings/),
    });
  });

  test("in format 1 may have rounded a chance to 0", async () => {
    const home = folder({ "a.rules": "fate gone\nrebirth:\n  if 3d6 == 2: end gone" });
    await check(join(home, "a.rules"), { update: true });
    const saved = join(home, "a.odds.json");
    writeFileSync(saved, readFileSync(saved, "utf8").replace('"version": 2', '"version": 1'));
    writeFileSync(join(home, "a.rules"), "fate gone\nrebirth:\n  if 30d6 == 30: end gone");
    expect((await check(join(home, "a.rules")))[0].passed).toBe(true);
  });

  test("are compared with the named variant's own", async () => {
    const rules =
      'param risk = 1 in 1..3\nvariant harsh "Harsh":\n  risk = 2\nvariant mild "Mild":\n  risk = 0\nfate gone\nrebirth:\n  if d6 <= risk: end gone';
    const cwd = folder({ "a.rules": rules });
    bardo(["check", "a.rules", "--update"], { cwd });
    expect(bardo(["check", "a.rules@harsh"], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Of 6 figures/),
    });
    expect(bardo(["check", "a.rules@harsh,mild"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/one variant at a time/),
    });
    expect(bardo(["check", "a.rules", "--set", "risk=3"], { cwd }).stdout).not.toMatch(/--update/);
    writeFileSync(join(cwd, "a.rules"), rules.replace("  risk = 2", "  risk = 3"));
    expect(bardo(["check", "a.rules@harsh"], { cwd })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/33\.3% to 50%[^]*without `@`/),
    });
    expect(bardo(["check", "a.rules@mild"], { cwd }).status).toBe(0);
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
