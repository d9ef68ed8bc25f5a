import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { driftFrom } from "../../src/check/drift.js";
import { readSavedOdds } from "../../src/check/read-saved-odds.js";
import { ask, BardoError, fromText, load, odds, simulate, trace } from "../../src/index.js";
import { BUNDLED, EXAMPLES, ROOT } from "../helpers.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 1500);
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: RUNS, endOnFailure: true };

const PIECES = [
  ...'0 1 -1 00 66 2147483647 -2147483648 99999999999 0.5 d6 d% d66 dF d(0) 3d6 ! !! kh1 dl2 ro1 rr<=2 cs>=3 x * / mod + - .. == != <= > = += ( ) [ ] , : # " “ \\ % é 力 null {} [] 1e999'.split(
    " ",
  ),
  ..."if elif else on repeat for in while let mark record end return pass def table param state fate variant extends expect rebirth".split(
    " ",
  ),
  ..."and or not true lives alive given after ever with is total( min( sum( abs( clamp( level __proto__ constructor toString".split(
    " ",
  ),
  ..." |\t|\n|\n  |\r|\0|\u00a0|\ud800".split("|"),
];

/** A real text with a few tokens replaced, added, dropped or copied from elsewhere in it. */
function spoilt(texts) {
  const edit = fc.tuple(
    fc.nat(),
    fc.constantFrom("replace", "add", "drop", "copy", "copy"),
    fc.constantFrom(...PIECES),
    fc.nat(),
  );
  return fc
    .tuple(fc.constantFrom(...texts), fc.array(fc.noBias(edit), { minLength: 1, maxLength: 3 }))
    .map(([text, edits]) => {
      const tokens = text.match(/\w+ ?|\s+|./g);
      for (const [place, kind, piece, other] of edits) {
        const inserted = kind === "drop" ? [] : [kind === "copy" ? (tokens[other % tokens.length] ?? "") : piece];
        tokens.splice(place % (tokens.length + 1), kind === "add" ? 0 : 1, ...inserted);
      }
      return tokens.join("");
    });
}

/** Each input must give a result or a diagnostic, and a fair share of each. */
async function fuzz(inputs, work, numRuns = RUNS) {
  const seen = { results: 0, diagnostics: 0 };
  const property = fc.asyncProperty(
    fc.oneof({ arbitrary: inputs, weight: 20 }, fc.string({ unit: "binary" })),
    async (input) => {
      try {
        await work(input);
        seen.results++;
      } catch (error) {
        if (!(error instanceof BardoError)) throw error;
        expect(error.message).toMatch(/error: ./);
        seen.diagnostics++;
      }
    },
  );
  await fc.assert(property, { ...settings, numRuns });
  expect(Math.min(seen.results, seen.diagnostics)).toBeGreaterThan(numRuns / 100);
}

const systems = [...BUNDLED, ...EXAMPLES].map((name) => load(name));
const SMALL = { souls: 20, lives: 2, threads: 1, maxLives: 20, work: 50_000 };

test("spoilt rules", async () => {
  const texts = systems.map(({ rules }) =>
    rules.sources[0].text.replace(/^(?:about|#).*\n| "[^"]*"/gm, "").replace(/^system/, ""),
  );
  await fuzz(spoilt(texts), async (text) => {
    const system = fromText(text);
    trace(system, SMALL);
    await simulate(system, SMALL);
    await odds(system, SMALL);
  });
}, 0);

test("spoilt questions", async () => {
  const questions = [
    "quantile(90%, level / 2 given alive and lives > 1) after 3 with campaign, start_level = 2d6",
    "mean(total(recovery_days) / lives) ever",
    "chance(zombie or total(lost_one) >= 2) after 2",
    "distribution(max(level, 1) mod 3)",
    "sd(recovery_days x 1.5 given level > 0)",
  ];
  await fuzz(spoilt(questions), async (question) => {
    for (const method of ["auto", "simulate"]) {
      const [{ value, low, high }] = await ask(systems[0], question, { ...SMALL, method });
      expect([value, low, high].filter((number) => typeof number === "number" && !Number.isFinite(number))).toEqual([]);
    }
  });
}, 0);

test("spoilt saved odds", async () => {
  const text = readFileSync(join(ROOT, "test/stored/format-1.odds.json"), "utf8").replace(
    /"spread":"[^"]*"/g,
    '"spread":"1: 2500 7500"',
  );
  const system = fromText("state hp = 10\nfate zombie\nrebirth:\n  if d6 == 1: end zombie\n  record wait = d4");
  await fuzz(spoilt([text]), (input) => driftFrom(readSavedOdds(input, "a.odds.json"), system, 1e-6, {}));
}, 0);
