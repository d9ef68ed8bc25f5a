import { ask, fromText } from "../../src/index.js";

/** Rules from their lines. */
export const rulesOf = (...lines) => fromText(lines.flat().join("\n"));

/** The exact answer to each question, as a fraction. */
export async function fractionsOf(lines, ...questions) {
  const answers = await ask(rulesOf(lines), questions, { method: "exact", fractions: true });
  return answers.map(({ fraction }) => fraction);
}

/** The first error in the rules, or in asking this of them: `line:column message hint`. */
export async function errorIn(lines, question = "chance(alive)", options = {}) {
  try {
    await ask(rulesOf(lines), question, { threads: 1, souls: 10_000, ...options });
  } catch (error) {
    const [{ place, message, hint = "" }] = error.diagnostics ?? [{ message: error.stack }];
    return `${place?.line}:${place?.column} ${message} ${hint}`;
  }
  return "no error";
}
