import { expect, test } from "vitest";
import { ask, fromText, play } from "../../src/index.js";
import { isPlausible } from "../random/dice.js";
import { bestAfter, bestEver, randomGames } from "./games.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 80);
const subject = (text, { won = 0, lost = 0, gold = 0, life = 0, alive = 0 }) => ({
  text,
  ends: { won, lost },
  gold,
  life,
  alive,
});
const SUBJECTS = [
  subject("chance(won)", { won: 1 }),
  subject("chance(alive)", { alive: 1 }),
  subject("mean(lives)", { life: 1 }),
  subject("mean(gold)", { gold: 1 }),
  subject("mean(gold / 2 + 3 x won - 2 x lost + alive)", { gold: 0.5, won: 3, lost: -2, alive: 1 }),
];
const AIMS = SUBJECTS.flatMap((one) => [
  { ...one, seeks: "highest", best: "max" },
  { ...one, seeks: "lowest", best: "min" },
]);
const valueOf = ({ value, infinite }) => (infinite ? { above: Infinity, below: -Infinity }[infinite] : value);
const near = (value) => (Number.isFinite(value) ? expect.closeTo(value, 7) : value);

/** The aim's answer, and the plain question's under its strategy. */
async function solvedAndPlayed(game, { seeks, text }, when) {
  const system = fromText(game.text);
  const aim = `${seeks} ${text} ${when}`;
  const [solved] = await ask(system, aim, { fractions: false, threads: 1 });
  const playedAt = async (horizon) =>
    valueOf((await ask(system, `${text} ${horizon}`, { play: aim, method: "exact", fractions: false, threads: 1 }))[0]);
  // A plain long run has no answer if a loop that was cut short might add to it, so many lives stand in.
  const longRun = await playedAt(when).catch((error) => {
    expect(error.message).toMatch(/too big to solve exactly/);
  });
  if (typeof longRun === "number") return [valueOf(solved), longRun];
  const late = await playedAt("after 5000");
  const growth = late - (await playedAt("after 2500"));
  return [valueOf(solved), Math.abs(growth) > 1 ? Math.sign(growth) * Infinity : late];
}

test("after some lives, best play equals expectimax, and its strategy reaches that", async () => {
  for (const game of randomGames(RUNS / 2, { losses: true }))
    for (const aim of AIMS) {
      const best = near(bestAfter(game, aim, 3));
      expect(await solvedAndPlayed(game, aim, "after 3"), `${aim.seeks} ${aim.text}${game}`).toEqual([best, best]);
    }
}, 0);

test("in the long run, best play equals the best of all fixed policies, and its strategy reaches that", async () => {
  const seen = { infinite: 0, staying: 0, between: 0 };
  for (const game of randomGames(RUNS))
    for (const aim of AIMS) {
      const best = bestEver(game, aim);
      expect(await solvedAndPlayed(game, aim, "ever"), `${aim.seeks} ${aim.text}${game}`).toEqual([
        near(best),
        near(best),
      ]);
      seen.infinite += Number(best === Infinity);
      seen.staying += Number(aim.alive === 1 && aim.gold === 0 && best > 0.01);
      seen.between += Number(aim.text === "chance(won)" && best > 0.01 && best < 0.99);
    }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(RUNS / 4);
}, 0);

test("where gold can also be lost, the long run is right or refused, and seldom refused", async () => {
  let refused = 0;
  const aims = AIMS.filter(({ gold }) => gold > 0);
  for (const game of randomGames(RUNS, { losses: true }))
    for (const aim of aims) {
      const found = await ask(fromText(game.text), `${aim.seeks} ${aim.text} ever`, { fractions: false }).catch(
        (error) => {
          expect(error.message).toMatch(/has no limit/);
          refused++;
        },
      );
      if (found) expect(valueOf(found[0]), `${aim.seeks} ${aim.text}${game}`).toEqual(near(bestEver(game, aim)));
    }
  expect(refused).toBeLessThan((RUNS * aims.length) / 8);
}, 0);

test("dice that play the strategy agree, in either width of lane", async () => {
  const souls = 20_011;
  for (const [index, game] of randomGames(RUNS / 2).entries()) {
    const passes = {
      narrowLanes: index % 2 === 0,
      diceStreams: true,
      lookups: true,
      jointCounts: true,
      rowMarks: true,
      queues: true,
      listsInPlace: true,
    };
    const [{ value, method }] = await ask(fromText(game.text), "highest chance(won) after 4", {
      method: "simulate",
      souls,
      threads: 1,
      passes,
    });
    expect([method, isPlausible(value * souls, souls, bestAfter(game, AIMS[0], 4))], `${game}`).toEqual([
      "simulated",
      true,
    ]);
  }
}, 0);

test("a rule of thumb, pasted in, is worth what is stated, and here that is nearly the best", async () => {
  let perfect = 0;
  for (const game of randomGames(RUNS / 2)) {
    const { best, usual, thumb, decisions } = await play(fromText(game.text), "highest chance(won) ever");
    const pasted = game.text.replace(/usually \w+/, `usually ${decisions[0].usually}`);
    expect((await ask(fromText(pasted), "chance(won) ever"))[0].value, `${game}`).toBeCloseTo(thumb, 12);
    expect(thumb).toBeGreaterThanOrEqual(usual - 1e-12);
    perfect += Number(thumb - usual >= 0.99 * (best - usual) - 1e-12);
  }
  expect(perfect).toBeGreaterThan(0.9 * (RUNS / 2));
}, 0);
