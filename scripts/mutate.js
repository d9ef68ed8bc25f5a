// Changes each number, comparison and die in the bundled systems, one at a time, and sees whether `check` notices.
// For each survivor it measures, with raw tallies, how far the odds really moved. Usage: node scripts/mutate.js [SYSTEM...]
import { readFileSync } from "node:fs";
import { driftFrom } from "../dist/check/drift.js";
import { check } from "../dist/check/check.js";
import { readSavedOdds } from "../dist/check/read-saved-odds.js";
import { BardoError, bundledNames, fromText, outlineOf, simulate } from "../dist/index.js";
import { workersOf } from "../dist/node/pool.js";

const SENSITIVITY = 0.01;
const TOKEN = /"(?:\\.|[^"\\])*"|#.*|^expect .*|(?<![\w])\d*d(?:\d+|%)|(?<![\w%])\d+|[<>=!]=|[<>]/gm;
const OPPOSITE = { "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==" };

function mutantsOf(text) {
  return [...text.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    if (/^["#e]/.test(token)) return [];
    const changed = OPPOSITE[token] ?? token.replace(/\d+$|%/, (last) => (last === "%" ? 101 : Number(last) + 1));
    const line = text.slice(0, index).split("\n").length;
    const mutated = text.slice(0, index) + changed + text.slice(index + token.length);
    return [{ text: mutated, where: `line ${line}, ${token} to ${changed}: ${mutated.split("\n")[line - 1].trim()}` }];
  });
}

/** The widest gap in the share of souls with any fate, mark or value, in any of eight lives, under any variant. */
async function trueMove(before, after) {
  const flatten = (value, path = "") =>
    typeof value === "number"
      ? [[path, value]]
      : Object.entries(value).flatMap(([key, inner]) => flatten(inner, `${path}/${key}`));
  let widest = 0;
  for (const variants of [[], ...outlineOf(before).variants.map(({ name }) => [name])]) {
    const souls = 300_000;
    const [a, b] = await Promise.all(
      [before, after].map(
        async (system) => new Map(flatten((await simulate(system, { variants, lives: 8, souls })).lives)),
      ),
    );
    for (const key of new Set([...a.keys(), ...b.keys()]))
      widest = Math.max(widest, Math.abs((a.get(key) ?? 0) - (b.get(key) ?? 0)) / souls);
  }
  return widest;
}

const options = { workers: workersOf() };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : bundledNames()) {
  const read = (file) => readFileSync(new URL(`../rules/${file}`, import.meta.url), "utf8");
  const [text, saved] = [read(`${name}.rules`), { file: `${name}.odds.json`, text: read(`${name}.odds.json`) }];
  // Most mutants already move the default rules' figures, which is a small part of the whole check.
  const whole = readSavedOdds(saved.text, saved.file);
  const part = {
    ...whole,
    variants: new Map([["", whole.variants.get("")]]),
    settings: { questions: [], rows: new Map() },
  };
  const counts = { moved: 0, refused: 0, survived: 0 };
  for (const mutant of mutantsOf(text)) {
    try {
      const system = fromText(mutant.text, name);
      const isCaught =
        (await driftFrom(part, system, 1e-9, options)).moves.length > 0 ||
        !(await check([{ system, saved }], options)).results[0].passed;
      counts[isCaught ? "moved" : "survived"]++;
      if (isCaught) continue;
      const move = await trueMove(fromText(text, name), system);
      console.log(`${name} survivor, ${mutant.where}   (moves a tally by ${(100 * move).toFixed(2)} points)`);
      if (move > SENSITIVITY) process.exitCode = 1;
    } catch (error) {
      if (!(error instanceof BardoError)) throw error;
      counts.refused++;
    }
  }
  console.log(
    `${name}: ${counts.moved} failed the check, ${counts.refused} were errors in the rules, ${counts.survived} survived`,
  );
}
