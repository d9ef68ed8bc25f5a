import { expect } from "vitest";
import { importTable } from "../../src/import/import-table.js";
import { ask, fromText } from "../../src/index.js";

/** Imports a table, and asks the exact chance of each row, top to bottom. */
export async function imported(text, options = {}, set = {}) {
  const result = importTable(text, options);
  const questions = result.rows.map(({ mark }) => `chance(${mark})`);
  const answers = await ask(fromText(result.rules), questions, { method: "exact", fractions: false, set });
  return { ...result, chances: answers.map(({ value }) => value), labels: answers.map(({ label }) => label) };
}

/** Matches chances given as counts out of `total`. */
export const outOf = (total, ...counts) => counts.map((count) => expect.closeTo(count / total, 10));

export const foundry = (formula, ranges, more = {}) =>
  JSON.stringify({ formula, results: ranges.map((range, index) => ({ text: `Result ${index}`, range })), ...more });
