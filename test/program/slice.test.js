import { expect, test } from "vitest";
import { expandDice } from "../../src/program/expand.js";
import { Interpreter } from "../../src/program/interpret.js";
import { bound } from "../../src/program/passes/bound.js";
import { liveSet, membersOf, slice } from "../../src/program/passes/slice.js";
import { FATE } from "../../src/program/program.js";
import { sizeOf, stepsOf, writesOf } from "../../src/program/walk.js";
import { everyRoll } from "../random/dice.js";
import { lowered, sampleRules, unlessFaulty } from "./helpers.js";

const RULES = `state hp = 10
state armour = 0
state gold = 0
state debt = 0
state share = 0
fate dead
rebirth:
  gold += d6
  debt += gold
  hp -= max(0, d6 - armour)
  armour = d4
  if hp <= 0: end dead`;

function kept(text, ...watched) {
  const { program, variableOf } = lowered(text);
  const sliced = slice(bound(program, 10), liveSet([FATE, ...watched.map(variableOf)]));
  const statesAmong = (variables) =>
    new Set(
      [...variables]
        .map((one) => program.variables[one])
        .flatMap(({ name, origin }) => (origin === "state" ? [name] : [])),
    );
  return { written: statesAmong(writesOf(sliced.program.life)), carried: statesAmong(membersOf(sliced.carried)) };
}

test("a slice keeps what decides the fate, also by way of a later life", () => {
  expect(kept(RULES)).toEqual({ written: new Set(["hp", "armour"]), carried: new Set(["hp", "armour"]) });
});

test("it keeps what a watched name is made from, and not what is made from it", () => {
  expect(kept(RULES, "gold").written).toEqual(new Set(["hp", "armour", "gold"]));
  expect(kept(RULES, "debt").written).toEqual(new Set(["hp", "armour", "gold", "debt"]));
});

test("it keeps what could fault, unless the ranges rule that out", () => {
  expect(kept(`${RULES}\n  share = 60 / (gold - 3)`).written).toContain("gold");
  expect(kept(`${RULES}\n  share = 60 / gold`).written).not.toContain("gold");
});

/** The chance of each fate and value of `variable` after two lives, from every sequence of rolls. Nothing if there are too many. */
function oddsOf(program, variable) {
  const odds = new Map();
  const expanded = expandDice(program);
  const play = (roll) => {
    const soul = new Interpreter(expanded, { roll });
    const outcome = unlessFaulty(() => {
      soul.newSoul();
      for (let life = 0; life < 2 && soul.alive; life++) soul.live();
      return `${soul.frame[FATE]} ${soul.frame[variable]}`;
    });
    return outcome ?? "fault";
  };
  const add = (outcome, chance) => odds.set(outcome, chance + (odds.get(outcome) ?? 0));
  return everyRoll(play, add, 0, 700) === undefined ? undefined : odds;
}

test("bounding and slicing random rules leaves their odds as they were", () => {
  const seen = { compared: 0, shrunk: 0 };
  for (const text of sampleRules(200).filter((one) => !one.includes("!"))) {
    const { program, variableOf } = lowered(text);
    const before = oddsOf(program, variableOf("a"));
    if (!before) continue;
    const sliced = slice(bound(program, 2), liveSet([FATE, variableOf("a")])).program;
    const after = oddsOf(sliced, variableOf("a"));
    expect(new Set(after.keys()), text).toEqual(new Set(before.keys()));
    for (const [outcome, chance] of before) expect(after.get(outcome), text).toBeCloseTo(chance, 12);
    seen.compared++;
    seen.shrunk += Number(sizeOf(stepsOf(sliced)) < sizeOf(stepsOf(program)) / 2);
  }
  expect(seen.compared).toBeGreaterThan(30);
  expect(seen.shrunk).toBeGreaterThan(15);
});
