import type { Worded } from "../text/words.js";
import type { Declarations } from "./syntax.js";
import { keyOf, WORD } from "./words.js";

/** The author's own words, which a result carries so that it can be told without the rules. */
export interface Wording extends Worded {
  /** By key: the labels of names, and the titles of variants after an `@`. */
  labels?: Record<string, string> | undefined;
}

export const ANY_WORD = new RegExp(WORD.source, "gu");

/** The rules' `words`, if they have any. */
export const wordsOf = ({ words }: Declarations): Worded => (Object.keys(words).length > 0 ? { words } : {});

/** With the labels of these names; by default, of all. */
export function wordingOf(
  rules: Declarations,
  keys: Iterable<string> = [...rules.names.keys(), ...rules.variants.keys()],
): Wording {
  const labels = [...keys].flatMap((key): [string, string][] => {
    const [label, variant] = [rules.names.get(key)?.label, rules.variants.get(key)];
    const isTitled = variant && variant.title !== variant.name.text;
    return [...(label ? [[key, label]] : []), ...(isTitled ? [[`@${key}`, variant.title]] : [])] as [string, string][];
  });
  return { ...wordsOf(rules), ...(labels.length > 0 && { labels: Object.fromEntries(labels) }) };
}

/** With the labels of what these questions, as they are typed, mention. */
export const wordingFor = (rules: Declarations, questions: string[]): Wording =>
  wordingOf(rules, new Set(questions.join(" ").match(ANY_WORD)?.map(keyOf)));
