import { expect, test } from "vitest";
import { fromText, simulate, trace } from "../../src/index.js";
import { BUNDLED, EXAMPLES } from "../helpers.js";

const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

test("another seed gives other counts", async () => {
  const [one, two] = await Promise.all([1, 2].map((seed) => simulate("vats", { seed, souls: 1000 })));
  expect(one.lives).not.toEqual(two.lives);
});

/** A seat can be filled again, so the living are not the seats less the fates. */
function expectPartiesAccountedFor({ lives, seats, rebirths }, parties) {
  expect(lives[0].rolled).toBe(parties);
  lives.forEach(({ rolled, alive, states }, index) => {
    const goingOn = lives[index + 1]?.rolled;
    expect(alive).toBeLessThanOrEqual(seats * rolled);
    if (goingOn !== undefined) expect(alive).toBeGreaterThanOrEqual(goingOn);
    for (const histogram of Object.values(states)) expect([alive, rolled]).toContain(sum(histogram));
  });
  expect(rebirths).toBe(sum(lives.map(({ rolled }) => rolled)));
}

test.each([1, 3, 7, 9, 1023, 1025, 8191, 8193, 20_001])("all of %i souls are accounted for", async (souls) => {
  for (const name of [...BUNDLED, ...EXAMPLES]) {
    const tally = await simulate(name, { souls, lives: 4, threads: 1 });
    if (tally.seats) {
      expectPartiesAccountedFor(tally, souls);
      continue;
    }
    let alive = souls;
    for (const life of tally.lives) {
      expect(life.rolled).toBe(alive);
      alive -= sum(life.fates);
      expect(life.alive).toBe(alive);
      for (const histogram of Object.values(life.states)) expect(sum(histogram)).toBe(alive);
    }
    expect(tally.rebirths).toBe(sum(tally.lives.map(({ rolled }) => rolled)));
  }
});

test("the tally has the documented shape", async () => {
  const rules =
    "state level = 3\nstate kin = elf in elf, orc\nstate bag[2] = 0\nfate gone\nrebirth:\n  level -= 2\n  kin = orc\n  mark hurt\n  record left = level\n  if level < 0: end gone";
  const { seconds, ...tally } = await simulate(fromText(rules), { souls: 10, lives: 3, threads: 1 });
  expect(seconds).toBeGreaterThan(0);
  expect(tally).toEqual({
    souls: 10,
    seed: 1,
    threads: 1,
    rebirths: 20,
    lives: [
      {
        life: 1,
        rolled: 10,
        alive: 10,
        fates: { gone: 0 },
        marks: { hurt: 10 },
        states: { level: { 1: 10 }, kin: { orc: 10 } },
        records: { left: { 1: 10 } },
      },
      {
        life: 2,
        rolled: 10,
        alive: 0,
        fates: { gone: 10 },
        marks: { hurt: 10 },
        states: { level: {}, kin: {} },
        records: { left: { "-1": 10 } },
      },
      {
        life: 3,
        rolled: 0,
        alive: 0,
        fates: { gone: 0 },
        marks: { hurt: 0 },
        states: { level: {}, kin: {} },
        records: { left: {} },
      },
    ],
  });
});

test("a table of 300 rows, each with its own work, gives every row its share", async () => {
  const rows = Array.from(
    { length: 300 },
    (_, row) => `    ${row + 1}:\n      mark row${row}\n      record twice = ${row} + ${row}`,
  );
  const [{ marks, records }] = (
    await simulate(fromText(`rebirth:\n  on d300:\n${rows.join("\n")}`), { lives: 1, souls: 300_000 })
  ).lives;
  rows.forEach((_, row) => {
    expect(records.twice[2 * row]).toBe(marks[`row${row}`]);
    expect(Math.abs(marks[`row${row}`] - 1000)).toBeLessThan(190);
  });
});

test("trace tells each roll with its line, and finds a soul that meets a condition", () => {
  const system = fromText('state hp = 3\nfate dead "Dies"\nrebirth:\n  hp -= d2\n  if hp <= 0: end dead');
  const story = trace(system, { until: "dead and lives == 3 and hp == -1" });
  expect(story.fate).toEqual({ name: "dead", label: "Dies" });
  expect(story.lives.map(({ states }) => states.hp)).toEqual([3, 2, 1, -1]);
  expect(story.lives[3].events.map(({ line, text }) => `${line}: ${text}`)).toEqual([
    "4: d2 rolls 2",
    "4: hp is now -1",
    "5: hp <= 0? yes",
    "5: end dead (Dies)",
  ]);
  expect(trace(system, { until: "hp == 7", souls: 50 })).toMatchObject({ found: false, soul: 50 });
});

test("trace shows the dice of a count whose name has `rr` in it", () => {
  const { lives } = trace(fromText("param arrows = 3\nrebirth:\n  record hits = (arrows)d6"), { lives: 1 });
  const [rolled] = lives.at(-1).events;
  expect(rolled.faces).toHaveLength(3);
  expect(rolled.text).toContain(rolled.faces.join(", "));
});
