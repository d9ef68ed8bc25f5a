import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { bardo, faultFile, folder, ROOT } from "../helpers.js";

const textOf = (name) => readFileSync(faultFile(name), "utf8").replace(/^expect.*\n/gm, "");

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

test("saved odds see a prize that is too rare for the chances to show", async () => {
  const cwd = folder({ "a.rules": "rebirth:\n  record x = 1\n" });
  await check(join(cwd, "a.rules"), { update: true });
  writeFileSync(
    join(cwd, "a.rules"),
    "rebirth:\n  record x = 1\n  if d100000 == 1 and d100000 == 1: record x = 2000000000\n",
  );
  const [{ passed, drift }] = await check(join(cwd, "a.rules"));
  expect(passed).toBe(false);
  expect(drift.moves[0].after).toBeCloseTo(1.2, 5);
});
