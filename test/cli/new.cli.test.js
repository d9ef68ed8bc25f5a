import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, extendingRules, fromText, load, outlineOf, starterRules } from "../../src/index.js";
import { bardo, BUNDLED, folder } from "../helpers.js";

const BASE = `param risk = 1 in 1..6 "Risk"
variant grim:
  risk = 3
fate lost
rebirth:
  if d6 <= risk: end lost
`;

test("the starting file meets its own claims", async () => {
  const [first, third] = await ask(fromText(starterRules("Mine")), ["chance(lost)", "chance(lost) after 3"]);
  expect(first.fraction).toBe("1/20");
  // Three deaths are survived by never rolling 1, less the souls that lose a level each time.
  expect(third.value).toBeCloseTo(1 - (0.95 ** 3 - 0.45 ** 3), 12);
  expect(third.value).toBeLessThan(0.25);
});

test("overwrites only with --force", () => {
  const cwd = folder({ "mine.rules": "mine" });
  expect(bardo(["new", "mine.rules"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect(readFileSync(join(cwd, "mine.rules"), "utf8")).toBe("mine");
  expect(bardo(["new", "mine", "--force"], { cwd }).status).toBe(0);
  expect(outlineOf(load(join(cwd, "mine.rules"))).title).toBe("mine");
});

test("--from is found from the new file's folder, and keeps its variants", async () => {
  const cwd = folder({ "vats.rules": BASE });
  expect(bardo(["new", "house/deep/mine.rules", "--from", "vats.rules@grim"], { cwd }).status).toBe(0);
  const path = join(cwd, "house/deep/mine.rules");
  expect(readFileSync(path, "utf8")).toContain('extends "../../vats.rules"');
  expect((await ask(path, "chance(lost)"))[0].fraction).toBe("1/2");
});

test("--from a bundled system names it", () => {
  const cwd = folder();
  bardo(["new", "house/mine.rules", "--from", "bushes"], { cwd });
  expect(readFileSync(join(cwd, "house/mine.rules"), "utf8")).toContain('extends "bushes"');
});

test.each(BUNDLED)("extending %s keeps each variant's settings, also with their lines uncommented", (name) => {
  for (const variant of outlineOf(load(name)).variants) {
    const base = load(`${name}@${variant.name}`);
    const rules = extendingRules("Mine", name, base);
    for (const text of [rules, rules.replace(/^# (?=param |expect )/gm, "")])
      expect(outlineOf(fromText(text)).settings).toEqual(outlineOf(base).settings);
  }
});

test("writes nothing over its own base, or from a base that does not load", () => {
  const cwd = folder({ "base.rules": BASE });
  expect(bardo(["new", "base.rules", "--from", "base.rules", "--force"], { cwd }).stderr).toContain(
    "cannot extend itself",
  );
  expect(readFileSync(join(cwd, "base.rules"), "utf8")).toBe(BASE);
  expect(bardo(["new", "a.rules", "--from", "base.rules@grin"], { cwd }).stderr).toContain("Did you mean `grim`?");
  expect(existsSync(join(cwd, "a.rules"))).toBe(false);
});
