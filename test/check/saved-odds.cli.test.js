import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { bardo, folder, ROOT } from "../helpers.js";
import { HOUSE } from "./helpers.js";

const ROLLED = { method: "simulate" };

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
