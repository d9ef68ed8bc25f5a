import { expect, test } from "vitest";
import { ask, fromText } from "../../src/index.js";
import { localsAt } from "../../src/language/resolve.js";

const TYPING = `def save(bonus):
  let roll = d20
  return roll + bonus
rebirth:
  let wound = d6
  for turn in 1..3:
    let blow = d4
    if blow > wo
  if wound > 3:
    mark hurt
  x`;

test.each([
  [3, ["bonus", "roll"]],
  [8, ["wound", "turn", "blow"]],
  [10, ["wound"]],
  [11, ["wound"]],
])("on line %i of a file with errors, the locals are %j", (line, names) => {
  expect(new Set(localsAt(TYPING, line))).toEqual(new Set(names));
});

test("a local ends with its block, and a `def` sees none of its caller's", () => {
  expect(() => fromText("rebirth:\n  if d2 == 1:\n    let a = 1\n  record r = a")).toThrow(
    /4:14.*Nothing is called `a`/,
  );
  expect(() => fromText("def f():\n  return a\nrebirth:\n  let a = 1\n  record r = f()")).toThrow(
    /2:10.*Nothing is called `a`/,
  );
});

test.each(["lives", "alive", "gold"])("`total(%s)` is refused", async (name) => {
  const asking = ask(fromText("state gold = 0\nrebirth:\n  gold += 1"), `mean(total(${name})) after 2`);
  await expect(asking).rejects.toThrow(/`total` takes the name of one mark or record/);
});
