import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, fromText } from "../../src/index.js";

const one = async (rules, question, options) => (await ask(fromText(rules), question, options))[0];

const NAMES = ["a", "b", "c", "e"];
const TOP = 11;

/** Each statement is its text, and its outcomes for one value: the chance, the new value, and what else happens. */
const statement = (name) =>
  fc
    .oneof(
      fc.integer({ min: 3, max: 6 }).map((faces) => ({
        text: `${name} = clamp(${name} + d${faces} - ${faces >> 1}, 0, ${TOP})`,
        outcomes: (value) =>
          Array.from({ length: faces }, (_, face) => [
            1 / faces,
            Math.max(0, Math.min(TOP, value + face + 1 - (faces >> 1))),
          ]),
      })),
      fc.tuple(fc.integer({ min: 4, max: TOP }), fc.constantFrom("gone", "lost")).map(([least, fate]) => ({
        text: `if ${name} >= ${least} and d3 == 1: end ${fate}`,
        outcomes: (value) =>
          value >= least
            ? [
                [1 / 3, value, fate],
                [2 / 3, value],
              ]
            : [[1, value]],
      })),
      fc.constant({
        text: `if d4 == 1: ${name} = d3`,
        outcomes: (value) => [[3 / 4, value], ...[1, 2, 3].map((face) => [1 / 12, face])],
      }),
      ...(name === "a"
        ? [
            fc.constant({
              text: "if a > 5: mark high",
              outcomes: (value) => [[1, value, value > 5 ? "high" : undefined]],
            }),
          ]
        : []),
    )
    .map((made) => ({ ...made, at: NAMES.indexOf(name) }));

const lifeOf = fc
  .tuple(...NAMES.map((name) => fc.array(statement(name), { minLength: 2, maxLength: 3 })))
  .chain((lists) => fc.shuffledSubarray(lists.flat(), { minLength: lists.flat().length }));

/** All souls together, a statement at a time. */
function bruteForce(life, lives) {
  const merged = (souls) => {
    const byKey = new Map();
    for (const { chance, ...soul } of souls) {
      const key = `${soul.values} ${soul.fate} ${soul.lives} ${soul.high}`;
      byKey.set(key, { ...soul, chance: chance + (byKey.get(key)?.chance ?? 0) });
    }
    return [...byKey.values()];
  };
  let souls = [{ chance: 1, values: [3, 3, 3, 3], fate: undefined, lives: 0, high: false }];
  for (let turn = 0; turn < lives; turn++) {
    souls = souls.map((soul) => ({ ...soul, high: false, lives: soul.lives + Number(!soul.fate) }));
    for (const { at, outcomes } of life) {
      const after = (soul) =>
        outcomes(soul.values[at]).map(([chance, value, event]) => ({
          ...soul,
          chance: soul.chance * chance,
          values: soul.values.with(at, value),
          ...(event === "high" ? { high: true } : { fate: event }),
        }));
      souls = merged(souls.flatMap((soul) => (soul.fate ? [soul] : after(soul))));
    }
  }
  return souls;
}

const SUBJECT = "a + b + 2 x c + max(e, 4) + 100 x gone + 200 x lost + 400 x high + 1000 x lives";
const subjectOf = ({ values: [a, b, c, e], fate, high, lives }) =>
  a + b + 2 * c + Math.max(e, 4) + ({ gone: 100, lost: 200 }[fate] ?? 0) + 400 * high + 1000 * lives;

test("states that cannot affect each other are solved apart, and stop where they stand when another ends the soul", async () => {
  let apart = 0;
  const property = fc.asyncProperty(lifeOf, async (life) => {
    const head = [
      ...NAMES.map((name) => `state ${name} = 3`),
      "fate gone",
      "fate lost",
      "rebirth:",
      "  if false: mark high",
    ];
    const rules = [...head, ...life.map(({ text }) => `  ${text}`)].join("\n");
    // One chain gets a tenth of this, which is enough only for the simplest.
    const [answer] = await ask(fromText(rules), `distribution(${SUBJECT}) after 3`, {
      work: 1.5e6,
      souls: 100,
      fractions: false,
    });
    if (answer.method !== "exact") return;
    const truth = new Map();
    const souls = bruteForce(life, 3);
    for (const soul of souls) truth.set(subjectOf(soul), (truth.get(subjectOf(soul)) ?? 0) + soul.chance);
    expect(answer.distribution.map(({ value }) => value)).toEqual([...truth.keys()].toSorted((p, q) => p - q));
    for (const { value, chance } of answer.distribution) expect(chance).toBeCloseTo(truth.get(value), 13);
    if (souls.length > 3_000) apart++;
  });
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 25),
    endOnFailure: true,
  });
  expect(apart).toBeGreaterThan(2);
});

const SCORES = ["str", "dex", "con", "int", "wis", "cha"];
const aging = (ending) =>
  [
    ...SCORES.map((name) => `state ${name} = 3d6`),
    "fate frail",
    "rebirth:",
    ...SCORES.flatMap((name) => [
      `  if d20 > ${name}: ${name} = min(18, ${name} + 1)`,
      `  elif d4 == 1: ${name} -= 1`,
      ...ending(name),
    ]),
  ].join("\n");

test("six scores that age alone have the sum of their means, and the product of their chances", async () => {
  const single = aging(() => []);
  const [each, all] = await ask(fromText(single), ["mean(str) after 40", `mean(${SCORES.join(" + ")}) after 40`]);
  expect(all.method).toBe("exact");
  expect(all.value).toBeCloseTo(6 * each.value, 10);
  const strong = await one(single, "chance(str >= 17) after 40");
  const allStrong = await one(single, `chance(min(${SCORES.join(", ")}) >= 17) after 40`);
  expect(allStrong.value / strong.value ** 6).toBeCloseTo(1, 12);
});

test("under `ever`, the first of six like risks to strike is found", async () => {
  // Each strikes with 1 in 10, whatever the score: the first has (1 / 10) / (1 - 0.9 ^ 6) of all.
  const rules = aging((name) => [`  if d10 == 1 + (${name} > 9): end ${name === "str" ? "weak" : "frail"}`]).replace(
    "fate",
    "fate weak\nfate",
  );
  const answer = await one(rules, "chance(weak) ever");
  expect(answer.method).toBe("exact");
  expect(answer.value).toBeCloseTo(0.1 / (1 - 0.9 ** 6), 13);
});

test("a fault that another part never lets a soul reach is no error", async () => {
  const lines = [
    "  fuse += d2",
    "  if fuse >= 4: end gone",
    "  ticks += 1",
    "  share = 60 / (5 - ticks)",
    ...NAMES.map((name) => `  ${name} += d12`),
  ];
  const rules = [
    ...["fuse", "ticks", "share", ...NAMES].map((name) => `state ${name} = 0`),
    "fate gone",
    "rebirth:",
    ...lines,
  ].join("\n");
  const answer = await one(rules, "chance(max(a, b, c, e) + share > 0) after 9", { souls: 1_000 });
  expect(answer.value).toBe(1);
});
