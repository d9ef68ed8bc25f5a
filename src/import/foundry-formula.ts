import { refuse } from "../language/diagnostic.js";
import { dieOf } from "./table.js";

const TERM = /(\d*)d(\d+|f|%)([a-z<>=\d]*)/g;
const MODIFIER = /([a-z]+)([^a-z]*)/g;
const KEEPS = new Map(Object.entries({ k: "kh", kh: "kh", kl: "kl", d: "dl", dl: "dl", dh: "dh" }));

/** Foundry's `<` and `>` are strict. */
function testOf(sign: string, amount: number): string {
  if (sign === "<") return `<=${amount - 1}`;
  return sign === ">" ? `>=${amount + 1}` : `${sign.replace(/^=$/, "")}${amount}`;
}

/** As Foundry's `Die` reads it: a number before a comparison is the most dice to reroll, and a keep or drop of 0 is 1. */
function modifierOf(word: string, rest: string, count: number, faces: string): string | undefined {
  const keep = KEEPS.get(word);
  if (keep) return /^\d*$/.test(rest) ? `${keep}${Number(rest) || 1}` : undefined;
  const [whole, most, sign = "", digits] = /^(?:(\d+)?([<>]=?|=))?(\d+)?$/.exec(rest) ?? [];
  if (whole === undefined || (sign && !digits)) return undefined;
  const test = testOf(sign, Number(digits ?? 1));
  if (word === "r") return most === undefined || Number(most) >= count ? `ro${test}` : undefined;
  if (most !== undefined) return undefined;
  if (word === "rr") return word + test;
  if (word === "cs") return digits && word + test.replace(/^\d/, "=$&");
  return word === "x" && faces !== "f" && (!digits || test === faces || test === `>=${faces}`) ? "!" : undefined;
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
  // Foundry's `/` does not round, `@` reads a character's sheet, and brackets beside a die give its count or faces.
  const unknown = /[^\d\s+*()-]\S*/.exec(text.replace(TERM, " ")) ?? /\)\d*d\S*/.exec(text);
  if (unknown) cannot(unknown[0]);

  return text.trim().replace(TERM, (term, count: string, faces: string, modifiers: string) => {
    if (/^[^a-z]/.test(modifiers)) cannot(modifiers);
    const parts = [...modifiers.matchAll(MODIFIER)].map(
      ([whole, word, rest]) => modifierOf(word!, rest!, Number(count || 1), faces) ?? cannot(whole),
    );
    // Foundry applies them in the order written. Only a reroll before a keep or a count is sure to mean the same here.
    if (parts.length > 1 && !/^r\S+ (?:[kd][hl]|cs)\S+$/.test(parts.join(" "))) cannot(term);
    const die = faces === "f" ? "dF" : dieOf(faces === "%" ? 100 : Number(faces));
    return (count === "1" ? "" : count) + die + parts.join("");
  });
}
