import { expect, test } from "vitest";
import { fromText, load, outlineOf, simulate, trace } from "../../src/index.js";
import { workersOf } from "../../src/node/pool.js";
import { simulate as simulateOn } from "../../src/answer/simulate.js";
import { BUNDLED } from "../helpers.js";

test.each(BUNDLED)("%s gives the same tally on 1, 2 and 3 threads", async (name) => {
  const system = load(name, { set: name === "nephilim" ? {} : { start_level: 12, level_gain: "d2 - 1" } });
  const tallies = [];
  for (const threads of [1, 2, 3]) {
    const pool = workersOf(threads);
    let jobs = 0;
    const workers = { threads, roll: (job) => (jobs++, pool.roll(job)) };
    tallies.push(
      (await simulateOn(system, { souls: name === "nephilim" ? 1_500_001 : 8_000_001, lives: 20, workers })).lives,
    );
    expect(jobs > 0).toBe(threads > 1);
  }
  expect(tallies[1]).toEqual(tallies[0]);
  expect(tallies[2]).toEqual(tallies[0]);
});

test("a rare fault is reported the same on any number of threads", async () => {
  const system = fromText(
    "table t:\n  1-19999990: 0\nrebirth:\n  repeat 5: record n = 30d6\n  record r = t(d20000000)",
  );
  const errors = await Promise.all(
    [1, 2].map((threads) => simulate(system, { souls: 3e7, lives: 1, threads }).catch((error) => error)),
  );
  expect(errors[0].message).toMatch(/No row of `t` covers (1999999\d|20000000)/);
  expect(errors[1].diagnostics).toEqual(errors[0].diagnostics);
});

test("a run can be stopped", async () => {
  const stop = new AbortController();
  const run = simulate("nephilim", {
    souls: 1e12,
    signal: stop.signal,
    onProgress: ({ souls }) => souls > 1e6 && stop.abort(),
  });
  await expect(run).rejects.toThrow(/abort/i);
});

test.each(BUNDLED)("every variant of %s runs", async (name) => {
  for (const variant of outlineOf(load(name)).variants) {
    expect((await simulate(`${name}@${variant.name}`, { souls: 5000 })).lives[0].rolled).toBe(5000);
    expect(trace(`${name}@${variant.name}`).lives[1].events.length).toBeGreaterThan(3);
  }
});
