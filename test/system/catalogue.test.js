import { expect, test } from "vitest";
import { ask } from "../../src/answer/ask.js";
import { fromText, outlineOf } from "../../src/index.js";
import { questionOf } from "../../src/language/build-question.js";
import { catalogueOf, subjectsIn } from "../../src/system/catalogue.js";

const SYSTEM = fromText(`state scores[2] = d4
state kin = elf in elf, orc
fate gone
rebirth:
  if d2 == 1: mark lucky
  if d4 == 1: end gone
  record wait = d6`);

async function meansOf(views) {
  const subjects = subjectsIn(catalogueOf(outlineOf(SYSTEM), views)).filter(({ holds }) => holds !== "choice");
  const questions = subjects.map((one) => questionOf(one.holds === "event" ? "chance" : "mean", one, 2));
  return Object.fromEntries((await ask(SYSTEM, questions)).map(({ question, fraction }) => [question, fraction]));
}

test("each view of a mark and of a list asks what it says", async () => {
  expect(await meansOf({ marks: "last", lists: "items" })).toEqual({
    "chance(alive) after 2": "9/16",
    "chance(gone) after 2": "7/16",
    "chance(lucky) after 2": "3/8",
    "mean(scores[1] given alive) after 2": "5/2",
    "mean(scores[2] given alive) after 2": "5/2",
    "mean(wait) after 2": "7/2",
  });
  expect(await meansOf({ marks: "once", lists: "sum" })).toMatchObject({
    "chance(total(lucky) > 0) after 2": "11/16",
    "mean(sum(scores) given alive) after 2": "5",
  });
  expect(await meansOf({ marks: "times", lists: "mean" })).toMatchObject({
    "mean(total(lucky)) after 2": "7/8",
    "mean(sum(scores) / 2 given alive) after 2": "5/2",
  });
});
