import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, fromText, outlineOf } from "../../src/index.js";
import { sayChange } from "../../src/notebook/cells/against-pin.js";
import { formFor, questionFrom, subjectsFor } from "../../src/notebook/cells/phrase.js";
import { Reader } from "../../src/notebook/engine/scenario.js";
import { newNotebook } from "../../src/notebook/notebook.js";
import { parseQuestions, batchesFor } from "../../src/answer/ask.js";
import { ROOT } from "../helpers.js";
import { RISK } from "./helpers.js";

test("carried files of one name, or of a bundled system's name, are told apart", async () => {
  const reader = new Reader([{ name: "vats", text: RISK }]);
  const bases = [
    { file: "vats.rules", text: 'extends "../vats.rules"\nparam risk = 1 + more' },
    { file: "vats.rules", text: 'extends "vats"\nparam more = 5' },
  ];
  const chanceUnder = async (rules) =>
    (await ask(reader.systemOf(newNotebook({ file: "vats.rules", rules, bases })), "chance(lost)"))[0].fraction;
  expect([await chanceUnder('extends "old/vats.rules"'), await chanceUnder('extends "vats"')]).toEqual(["3/5", "1/5"]);
});

test("every question that the form can build is one that the rules accept", () => {
  const rules = `${RISK}  record size = d6\n  record side = kin\nstate kin = elf in elf, orc\nstate scores[2] = d4\nstate kins[2] = elf in elf, orc`;
  const system = fromText(rules);
  const outline = outlineOf(system);
  const questions = ["chance", "mean", "median", "distribution"].flatMap((statistic) =>
    ["after", "ever"].flatMap((when) => {
      const form = { ...formFor(outline, 3), statistic, when, among: "alive" };
      return subjectsFor(form, outline).map(({ expression }) =>
        questionFrom({ ...form, subject: expression }, outline),
      );
    }),
  );
  expect(questions).toContain("chance(total(back) > 0 given alive) ever");
  const requests = parseQuestions(questions).map((question) => ({ question }));
  expect(() => batchesFor(system, requests, {})).not.toThrow();
});

test("a change that the dice could have made is not called a change", () => {
  const rolled = (value) => ({
    statistic: "chance",
    method: "simulated",
    value,
    low: value - 0.01,
    high: value + 0.01,
  });
  expect(sayChange(rolled(0.515), rolled(0.5))).toBe("no clear change from 50%");
  expect(sayChange(rolled(0.6), rolled(0.5))).toBe("up 10 points from 50%");
});

test("the reference's example and questions run", async () => {
  const reference = readFileSync(join(ROOT, "src/notebook/reference.md"), "utf8");
  const system = fromText(/```\n(.*?)```/s.exec(reference)[1]);
  const questions = [...reference.split("### Questions")[1].matchAll(/^\| `(.*?)`/gm)].map(([, question]) => question);
  const answers = await ask(system, questions);
  // At level 1, rows 1 to 10 all lose the soul.
  // One of the eight questions has fifteen horizons.
  expect([answers.length, answers.at(-1).fraction]).toEqual([7 + 15, "1/2"]);
});
