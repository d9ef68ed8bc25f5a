import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, fromText } from "../../src/index.js";

const errorIn = (value, truth) => (value === truth ? 0 : Math.abs(value / truth - 1));
const solved = (rules, questions) => ask(fromText(rules), questions, { method: "exact" });
// Iterating, and going life by life, each leave a gap between the bounds.
const isDoubled = ({ low, high }) => low === high;

const track = (top) =>
  fc.record({
    top,
    faces: fc.integer({ min: 3, max: 6 }),
    slip: fc.integer({ min: 0, max: 1 }),
    fate: fc.constantFrom("dead", "mad"),
  });
const lossOf = ({ faces, slip }) => faces - 1 - (faces > 4 ? slip : 0);

/** Every way to end, by pushing all the combinations through life after life. */
function endingsOf(tracks) {
  const endings = [];
  let souls = new Map([[tracks.map(({ top }) => top).join(), 1]]);
  for (let life = 0; life < 5_000 && [...souls.values()].some((chance) => chance > 1e-19); life++)
    for (const [at, one] of tracks.entries()) {
      const next = new Map();
      for (const [key, chance] of souls)
        for (let face = 1; face <= one.faces; face++) {
          const before = key.split(",").map(Number);
          const values = before.with(
            at,
            Math.min(one.top, before[at] + face - lossOf(one) - 1 + Number(face === one.faces)),
          );
          if (values[at] <= 0) endings.push({ fate: one.fate, values, chance: chance / one.faces });
          else next.set(values.join(), (next.get(values.join()) ?? 0) + chance / one.faces);
        }
      souls = next;
    }
  return endings;
}

const rulesOf = (tracks) =>
  [
    ...tracks.map(({ top }, at) => `state s${at} = ${top}`),
    "fate dead\nfate mad\nrebirth:",
    ...tracks.flatMap((one, at) => [
      `  let r${at} = d${one.faces}`,
      `  s${at} = min(${one.top}, s${at} + r${at} - ${lossOf(one) + 1} + (r${at} == ${one.faces}))`,
      `  if s${at} <= 0: end ${one.fate}`,
    ]),
  ].join("\n");

test("tracks that run down apart end as they do when every combination is followed", async () => {
  const [long, short] = [track(fc.integer({ min: 17, max: 24 })), track(fc.integer({ min: 7, max: 9 }))];
  const property = fc.asyncProperty(fc.oneof(fc.tuple(long, long), fc.tuple(short, short, short)), async (tracks) => {
    const endings = endingsOf(tracks);
    const meanOf = (value) => endings.reduce((total, one) => total + one.chance * value(one), 0);
    const answers = await solved(rulesOf(tracks), [
      "chance(dead) ever",
      "chance(s0 > s1) ever",
      "mean(max(s0, 0) x max(s1, 1)) ever",
    ]);
    const truths = [
      meanOf(({ fate }) => fate === "dead"),
      meanOf(({ values }) => values[0] > values[1]),
      meanOf(({ values }) => Math.max(values[0], 0) * Math.max(values[1], 1)),
    ];
    answers.forEach(({ value }, at) => expect(errorIn(value, truths[at])).toBeLessThan(1e-11));
    expect(answers[1]).toSatisfy(isDoubled);
  });
  await fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
});

// Each walk is twice as likely to be at a value as at the one below, by detailed balance.
const walks = (ending) => `state a = 0\nstate b = 0\nfate gone\nfate lost\nrebirth:
  a = clamp(a + (1 if d3 <= 2 else -1), 0, 29)
  b = clamp(b + (1 if d3 <= 2 else -1), 0, 29)\n${ending}`;
const atFoot = 1 / (2 ** 30 - 1);

test("souls that last 1e18 lives keep the digits of their rarest ending", async () => {
  const rules = walks("  if d1000000000 == 1 and d1000000000 == 1: end gone");
  const [top] = await solved(rules, ["chance(a == 29 and b == 29) ever"]);
  expect(errorIn(top.value, (2 ** 29 * atFoot) ** 2)).toBeLessThan(1e-13);
  expect(top).toSatisfy(isDoubled);
});

test("a gambler's rare ruin keeps its digits beside a walk that never ends", async () => {
  const rules = `state purse = 70\nstate mood = 0\nfate ruined\nfate rich\nrebirth:
  mood = clamp(mood + d3 - 2, 0, 19)
  purse += 1 if d10 <= 9 else -1
  if purse == 0: end ruined
  if purse == 90: end rich`;
  const [ruin] = await solved(rules, ["chance(ruined and mood x mood < 400) ever"]);
  expect(errorIn(ruin.value, (9 ** -70 - 9 ** -90) / (1 - 9 ** -90))).toBeLessThan(1e-12);
});

test("souls that never end still settle into their long run", async () => {
  const [foot] = await solved(walks(""), ["chance(a == 0 and b == 0) ever"]);
  expect(errorIn(foot.value, atFoot ** 2)).toBeLessThan(1e-12);
});

test("dice that explode are followed far enough", async () => {
  // An exploding d6 stops on 1 to 5, and so is odd three times in five.
  const rules = walks("  if d6! mod 2 == 1: end gone\n  if d2 == 1: end lost");
  const [gone] = await solved(rules, ["chance(gone and a x b >= 0) ever"]);
  expect(errorIn(gone.value, 0.6 / (0.6 + 0.4 / 2))).toBeLessThan(1e-13);
});
