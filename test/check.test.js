import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DOMParser } from "linkedom";
import { describe, expect, test } from "vitest";
import { check, compare, fromText } from "../src/index.js";
import { bardo, folder, ROOT } from "./helpers.js";

const HOUSE = `param risk = 1 in 1..3
variant harsh "Harsh":
  risk = 2
state hp = 10 "Hit points"
fate zombie "Rises as a zombie"
rebirth:
  if d6 <= risk: end zombie
  hp += 2d6 - 7
  record wait = d4
`;
const ROLLED = { method: "simulate" };

async function verdictOf(claim, options) {
  const home = folder({
    "a.rules": `fate f\nrebirth:\n  record r = d20\n  if d4 == 1: end f\n  if d1000 == 1: mark rare\nexpect ${claim}`,
  });
  return (await check(join(home, "a.rules"), options))[0].claims[0];
}

test.each([
  ["chance(f) is 1/4", "holds", "holds"],
  ["chance(f) is 25.00001%", "fails", "holds"],
  ["chance(f) is 25.3%", "fails", "fails"],
  ["chance(f) is 26% within 2%", "holds", "holds"],
  ["chance(f) is under 25%", "fails", "undecided"],
  ["chance(f) is over 24%", "holds", "holds"],
  ["chance(f) is between 25% and 30%", "holds", "undecided"],
  ["chance(rare) is 0", "fails", "fails"],
  ["chance(not rare) is 1", "fails", "fails"],
  ["chance(rare) is 0.1%", "fails", "fails"],
  ["chance(r > 20) is 0", "holds", "undecided"],
  ["mean(r) is 10.5", "holds", "holds"],
  ["mean(1000000 x (rare and r == 1)) is under 1", "fails", "fails"],
  ["median(r) is 10", "holds", "undecided"],
  ["mean(r given r > 20) is 3", "fails", "undecided"],
])("%s %s exactly, and %s by dice", async (claim, exactly, byDice) => {
  expect((await verdictOf(claim)).verdict).toBe(exactly);
  expect((await verdictOf(claim, { ...ROLLED, souls: 2 ** 25 })).verdict).toBe(byDice);
});

test("an infinite mean is over any number", async () => {
  const home = folder({
    "a.rules": "rebirth: pass\nexpect mean(lives) ever is over 100\nexpect mean(lives) ever is 100",
  });
  expect((await check(join(home, "a.rules")))[0].claims.map(({ verdict }) => verdict)).toEqual(["holds", "fails"]);
});

test("a near miss says what margin would pass, and that margin does", async () => {
  const miss = await verdictOf("chance(f) is 25.33%");
  expect(miss).toMatchObject({
    message: "The answer is exactly 25% (1/4).",
    hint: "It would pass with `within 0.33%`.",
    place: { line: 6 },
  });
  expect((await verdictOf("chance(f) is 25.33% within 0.33%")).verdict).toBe("holds");
  expect((await verdictOf("chance(r > 20) is 0", ROLLED)).hint).toMatch(/under/);
});

describe("saved odds", () => {
  async function afterEdit(edit, options = {}, saving = options) {
    const path = join(folder({ "house.rules": HOUSE }), "house.rules");
    await check(path, { ...saving, update: true });
    writeFileSync(path, edit(HOUSE));
    return (await check(path, { ...options, seed: 77 }))[0];
  }

  describe.each([
    ["exact", {}, {}],
    ["simulated", ROLLED, ROLLED],
    ["saved exact, checked by dice", ROLLED, {}],
    ["saved by dice, checked by default", {}, ROLLED],
  ])("%s", (_, options, saving) => {
    test("a rewrite with the same odds passes", async () => {
      const result = await afterEdit(
        (text) =>
          text
            .replace("d6 <= risk", "7 - d6 <= risk")
            .replace("2d6 - 7", "d6 - d6")
            .replaceAll("hp", "HP")
            .replaceAll("\n", "\r\n"),
        options,
        saving,
      );
      expect(result.drift.moves).toEqual([]);
      expect(result.passed).toBe(true);
      expect(result.drift.sensitivity.simulated ?? 0).toBeLessThanOrEqual(0.01);
      expect(result.drift.sensitivity.exact ?? 0).toBeLessThanOrEqual(1e-9);
    });

    test("a move that keeps the mean fails", async () => {
      const { passed, drift } = await afterEdit((text) => text.replace("2d6 - 7", "d11 - 6"), options, saving);
      expect(passed).toBe(false);
      expect(drift.moves.find(({ question, under }) => question.endsWith("after 1") && !under).words).toMatch(
        /^Hit points: the mean stays at \d.*, but the chance of/,
      );
    });

    test("a move of one point fails", async () => {
      expect(
        (await afterEdit((text) => text.replace("d6 <= risk", "d600 <= 100 x risk + 6"), options, saving)).passed,
      ).toBe(false);
    });
  });

  test("an exact move of 1e-9 fails", async () => {
    expect(
      (await afterEdit((text) => text.replace("rebirth:", "rebirth:\n  if d800000000 == 1: end zombie"))).passed,
    ).toBe(false);
  });

  test("a move that shows only under a variant, or a listed setting, fails", async () => {
    expect((await afterEdit((text) => text.replace("  risk = 2", "  risk = 3"))).drift.moves[0].under).toBe(
      "variant harsh",
    );
    const { moves } = (await afterEdit((text) => text.replace("<= risk", "<= min(risk, 2)"))).drift;
    expect(new Set(moves.map(({ under }) => under))).toEqual(new Set(["risk = 3"]));
  });

  test("a record that appears only under a listed setting fails", async () => {
    const path = join(folder({ "a.rules": "param k = 1 in 1..2\nrebirth:\n  if k == 3: record r = d6" }), "a.rules");
    await check(path, { update: true });
    writeFileSync(path, readFileSync(path, "utf8").replace("k == 3", "k == 2"));
    expect((await check(path))[0].drift.moves).toMatchObject([{ under: "k = 2", before: null, after: 3.5 }]);
  });

  test("names added or removed fail", async () => {
    const { passed, drift } = await afterEdit((text) =>
      text.replace("wait", "delay").replace("harsh", "hard").replace("1..3", "1..4"),
    );
    expect(passed).toBe(false);
    expect(drift).toMatchObject({
      added: ["record delay", "variant hard", "listed value risk = 4"],
      removed: ["record wait", "variant harsh"],
    });
  });

  test.each([1, 2])("format %i stays readable, and format 2 is what is written", async (format) => {
    const storedIn = (version) => readFileSync(join(ROOT, `test/stored/format-${version}.odds.json`), "utf8");
    const stored = storedIn(format);
    const home = folder({ "house.rules": HOUSE, "house.odds.json": stored.replaceAll("\n", "\r\n") });
    expect((await check(join(home, "house.rules")))[0]).toMatchObject({ passed: true, drift: { figures: 36 } });
    await check(join(home, "house.rules"), { update: true, threads: 1, seed: 5 });
    expect(readFileSync(join(home, "house.odds.json"), "utf8")).toBe(storedIn(2));
  });

  test.each([
    [(text) => text.slice(0, 300), /is damaged: it is not JSON/],
    [() => "", /is damaged/],
    [(text) => text.replace('"version": 1', '"version": 3'), /newer Bardo/],
    [(text) => text.replace('  "names"', '<<<<<<< HEAD\n  "names"'), /house.odds.json:5:1: error: .*merge conflict/],
    [(text) => text.replace("1: 2500 2500", "1: 2500 2400"), /does not add up/],
    [(text) => text.replace(/.*"chance\(zombie\) after 3".*\n/, ""), /chance\(zombie\) after 3/],
  ])("a spoilt file is reported and left alone: %#", (spoil, message) => {
    const spoilt = spoil(readFileSync(join(ROOT, "test/stored/format-1.odds.json"), "utf8"));
    const cwd = folder({ "house.rules": HOUSE, "house.odds.json": spoilt });
    for (const more of [[], ["--update"]]) {
      expect(bardo(["check", "house.rules", ...more], { cwd })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
      expect(readFileSync(join(cwd, "house.odds.json"), "utf8")).toBe(spoilt);
    }
  });
});

test("nothing to check is an error", () => {
  expect(bardo(["check", "house.rules"], { cwd: folder({ "house.rules": HOUSE }) })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/nothing to check/),
  });
});

test("CI gets its status, XML, Markdown and annotations, with labels as text", () => {
  const label = "<b>&</b> | *x* [a](b) @team 100%, ##[error] ::stop";
  const rules = `${HOUSE.replace("Rises as a zombie", label)}expect chance(zombie) is 1/6\nexpect chance(hp < 3) is 0\n`;
  const cwd = folder({ "a,b.rules": rules });
  expect(bardo(["check", "a,b.rules", "--update"], { cwd }).status).toBe(0);
  writeFileSync(join(cwd, "a,b.rules"), rules.replace("risk = 1", "risk = 2"));
  const { status, stdout } = bardo(["check", "a,b.rules", "--junit", "out/j.xml", "--summary", "s.md"], {
    cwd,
    env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd },
  });
  expect(status).toBe(1);

  const xml = new DOMParser().parseFromString(readFileSync(join(cwd, "out/j.xml"), "utf8"), "text/xml");
  expect([...xml.querySelectorAll("testcase")].map((one) => [one.getAttribute("line"), one.children.length])).toEqual([
    ["10", 1],
    ["11", 0],
    ["1", 1],
  ]);
  expect([...xml.querySelectorAll("failure")][1].textContent).toContain(`${label}: 16.7% to 33.3%, twice as often`);
  expect(readFileSync(join(cwd, "s.md"), "utf8")).toContain(
    String.raw`| \<b\>\&\</b\> \| \*x\* \[a\](b) @` + "\u200bteam",
  );

  const commands = stdout.split("\n").filter((line) => /^\s*::/.test(line));
  expect(commands[0]).toBe(
    "::error file=a%2Cb.rules,line=10,col=8,title=chance(zombie) is 1/6::The answer is exactly 33.33%25 (1/3).",
  );
  expect(
    commands.some((line) => line.startsWith("::error file=a%2Cb.rules,line=5,") && line.includes("100%25, ")),
  ).toBe(true);
  expect(
    stdout
      .split("\n")
      .filter((line) => !commands.includes(line))
      .join(),
  ).not.toContain("##[");
});

describe("compare", () => {
  test("lists what moved, biggest first, in words", async () => {
    const [{ moves, unchanged, added }] = await compare([
      fromText(HOUSE),
      fromText(`${HOUSE.replace("risk = 1", "risk = 2").replace("d4", "d8")}  mark seen`),
    ]);
    expect(moves.map(({ words }) => words)).toEqual([
      "wait: mean 2.5 to 4.5",
      "Still alive: 83.3% to 66.7%, 20% less often",
      "Rises as a zombie: 16.7% to 33.3%, twice as often",
    ]);
    expect([unchanged, added]).toEqual([1, ["mark seen"]]);
  });

  test("sees a record vanish while survival moves too", async () => {
    const rules = (made, dies) =>
      fromText(`fate dead\nrebirth:\n  if d6 <= ${made}: record r = d6\n  if d6 <= ${dies}: end dead`);
    expect((await compare([rules(3, 2), rules(0, 4)]))[0].moves[0].words).toBe(
      "r: the share of souls counted goes from 50% to 0%",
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
