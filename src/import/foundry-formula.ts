import { refuse } from "../language/diagnostic.js";
import { dieOf } from "./table.js";

const TERM = /(\d*)d(\d+|f|%)([a-z<>=\d]*)/g;
const MODIFIER = /([a-z]+)([<>]?=?)(\d*)/g;

/** Foundry's `<` and `>` are strict. */
function testOf(sign: string, amount: number): string {
  if (sign === "<") return `<=${amount - 1}`;
  return sign === ">" ? `>=${amount + 1}` : `${sign.replace(/^=$/, "")}${amount}`;
}

/** Foundry's dice in the rules language: https://foundryvtt.com/article/dice-modifiers/ */
export function fromFoundryFormula(formula: string): string {
  const cannot = (part: string): never =>
    refuse(
      `Cannot translate \`${part.slice(0, 40)}\` in Foundry's formula \`${formula.slice(0, 60)}\`.`,
      undefined,
      "Write the roll in Bardo's own dice, as in `--roll 2d6`.",
      "name-roll",
    );
  if (formula.length > 200) cannot(formula);
  const text = formula.toLowerCase().replace(/\[[^[\]]*\]/g, "");
  // Foundry's `/` does not round, and `@` reads a character's sheet.
  const unknown = /[^\d\s+*()-]\S*/.exec(text.replace(TERM, " "));
  if (unknown) cannot(unknown[0]);

  return text.trim().replace(TERM, (_, count: string, faces: string, modifiers: string) => {
    const translated = modifiers.replace(MODIFIER, (whole, word: string, sign: string, digits: string) => {
      if (sign && !digits) return cannot(whole);
      const test = testOf(sign, Number(digits || 1));
      if (word === "x" && faces !== "f" && (!digits || test === faces || test === `>=${faces}`)) return "!";
      if (word === "r" || word === "rr") return (word === "r" ? "ro" : word) + test;
      if (word === "cs" && digits) return word + test.replace(/^\d/, "=$&");
      const kept =
        new Map([
          ["k", "kh"],
          ["d", "dl"],
        ]).get(word) ?? word;
      return /^[kd][hl]$/.test(kept) && !sign ? kept + test : cannot(whole);
    });
    const die = faces === "f" ? "dF" : dieOf(faces === "%" ? 100 : Number(faces));
    return (count === "1" ? "" : count) + die + translated;
  });
}
