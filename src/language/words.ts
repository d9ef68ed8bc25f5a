export const DECLARATION_WORDS = "system about param state fate table def rebirth variant extends expect".split(" ");
export const STATEMENT_WORDS = "let if elif else on repeat for while mark record end return pass".split(" ");
export const OPERATOR_WORDS = "and or not mod in true false".split(" ");
/** These are told by where they stand, so they can still be names. */
export const UNRESERVED_DECLARATIONS = "words assume deck party shared adventure".split(" ");
export const UNRESERVED_STATEMENTS = "choose break shuffle recruit each any".split(" ");
export const BUILT_IN = "min max sum abs clamp pool count matches only highest lowest draw put members".split(" ");
export const STATISTICS = ["chance", "mean", "sd", "median", "quantile", "distribution"] as const;

export const KEYWORDS = new Set([...DECLARATION_WORDS, ...STATEMENT_WORDS, ...OPERATOR_WORDS]);
export const RESERVED = new Set([...KEYWORDS, "lives", "alive"]);

const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
export const WORD = new RegExp(String.raw`[\p{L}_]${LETTER}*`, "uy");

/** From the `d` on. A word that only starts like dice, such as `d6_bonus` or `dfoo`, is a name. */
export const DICE = new RegExp(
  String.raw`d(?:[(%{]|(?:\d+|f)(?:(?:k[hl]?|d[hl]|r[or]?|cs)\d*|d\d+)*(?:x(?:\d${LETTER}*|d\d${LETTER}*)?)?(?!${LETTER}))`,
  "iuy",
);

/** Straight quotes, then curly ones (which may nest once), then any mix of the two. */
export const QUOTED = /"(?:\\.|[^"\\])*"|“(?:\\.|“[^“”\\]*”|[^“”\\])*”|["“”„](?:\\.|[^"“”\\])*["“”]/y;

/** Upper case first, so that `ß` meets `SS` and both Greek sigmas meet. */
export const keyOf = (name: string): string => name.normalize("NFC").toUpperCase().toLowerCase();

export const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replace(/\s+/g, " ")}"`;
