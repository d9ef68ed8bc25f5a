import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { localsAt } from "../../language/resolve.js";
import {
  BUILT_IN,
  DECLARATION_WORDS,
  OPERATOR_WORDS,
  QUOTED,
  STATEMENT_WORDS,
  STATISTICS,
  UNRESERVED_DECLARATIONS,
  UNRESERVED_STATEMENTS,
} from "../../language/words.js";
import type { RulesInfo } from "../engine/jobs.js";

/** What each opening word is for, and the line that it begins. */
const FORMS: Record<string, [detail: string, template: string]> = {
  system: ["the title", 'system "${Title}"'],
  about: ["a paragraph about the rules", 'about "${Text}"'],
  param: ["a setting, with a slider", 'param ${name} = ${value} in ${0..10} "${Label}"'],
  state: ["carried from life to life", 'state ${name} = ${value} "${Label}"'],
  fate: ["a way to leave the wheel", 'fate ${name} "${Label}"'],
  table: ["a lookup", "table ${name}:\n\t${1-3}: ${value}"],
  def: ["a named step", "def ${name}():\n\t${pass}"],
  rebirth: ["what happens at each death", "rebirth:\n\t${}"],
  variant: ["a named set of settings", 'variant ${name} "${Title}":\n\t${setting} = ${value}'],
  extends: ["start from other rules", 'extends "${vats}"'],
  words: ["what the game calls things", 'words soul = "${hero/heroes}", life = "${death}"'],
  assume: ["what the rules take for granted", 'assume "${Text}"'],
  deck: ["cards to draw from", "deck ${name}:\n\t${1-13}: ${4}"],
  party: ["several souls together", "party ${4}"],
  shared: ["held by the whole party", 'shared ${name} = ${0} "${Label}"'],
  adventure: ["one step for the party", "adventure:\n\t${}"],
  each: ["for every living member", "each member:\n\t${}"],
  any: ["for one living member, at random", "any member:\n\t${}"],
  shuffle: ["put a deck’s cards back", "shuffle ${deck}"],
  play: ["play as well as can be", "play ${lowest} chance(${fate}) after ${3}"],
  let: ["roll once and name it", "let ${name} = ${d6}"],
  on: ["roll, and run the matching row", "on ${d6}:\n\t${1-3}: ${pass}"],
  mark: ["note that something happened", 'mark ${name} "${Label}"'],
  choose: ["let the player decide", 'choose ${name} usually ${false} "${Label}"'],
  record: ["note a number", 'record ${name} = ${d6} "${Label}"'],
};

const words = (some: readonly string[]): Completion[] => some.map((label) => ({ label }));
const openings = (some: string[]): Completion[] =>
  some.map((label) =>
    FORMS[label] ? snippetCompletion(FORMS[label][1], { label, detail: FORMS[label][0] }) : { label },
  );

function optionsAfter(before: string, locals: () => string[], known: RulesInfo["names"]): Completion[] {
  const named = (...kinds: string[]) =>
    known
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ name, kind, label }) => ({ label: name, detail: label ?? kind, boost: 1 }));
  if (before === "") return openings([...DECLARATION_WORDS, ...UNRESERVED_DECLARATIONS]);
  if (/^words\b/i.test(before)) return words(["soul", "life", "alive"]);
  if (/\b(?:each|any)\s+$/i.test(before)) return words(["member"]);
  if (/\bend\s+$/i.test(before)) return named("fate");
  if (/\bmark\s+$/i.test(before)) return named("mark");
  if (/\brecord\s+$/i.test(before)) return named("record");
  if (/\b(?:param|state|fate|table|def|variant|let|for|choose|deck|shared)\s+$/i.test(before)) return [];
  const values = [
    ...named("setting", "state", "mark", "record", "table", "def", "choice", "deck"),
    ...words([...BUILT_IN, ...OPERATOR_WORDS, "lives", "alive", ...(/\bchoose\b/i.test(before) ? ["usually"] : [])]),
  ];
  if (/^expect\b|^\s+play\s/i.test(before))
    return [
      ...values,
      ...named("fate", "variant"),
      ...words([...STATISTICS, ..."total given after ever with within".split(" ")]),
    ];
  return [
    ...values,
    ...words(locals()),
    ...(/^\s+$|:\s*$/.test(before) ? openings([...STATEMENT_WORDS, ...UNRESERVED_STATEMENTS, "play"]) : []),
  ];
}

const STRINGS = new RegExp(QUOTED.source, "g");

/** Offers the words and names that could come next. */
export function complete(context: CompletionContext, known: RulesInfo["names"]): CompletionResult | null {
  const line = context.state.doc.lineAt(context.pos);
  const typed = line.text.slice(0, context.pos - line.from);
  const word = /[\p{L}\p{N}_]{0,80}$/u.exec(typed)![0];
  const before = typed.slice(0, typed.length - word.length);
  const isInText = /["“#]/.test(before.replace(STRINGS, ""));
  const isDice = /^d?\d|^d$/i.test(word);
  if (isInText || (!context.explicit && (isDice || (word === "" && !/\bend $/i.test(before))))) return null;
  const options = optionsAfter(before, () => localsAt(context.state.doc.toString(), line.number), known);
  // A word that is already whole needs no help.
  if (!context.explicit && options.some(({ label, apply }) => label === word && !apply)) return null;
  return { from: context.pos - word.length, options };
}
