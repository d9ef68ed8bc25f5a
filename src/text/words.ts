import { grouped } from "./numbers.js";

/** "1 claim", "2,000 claims". */
export const counting = (count: number, thing: string, things = `${thing}s`): string =>
  `${grouped(count)} ${count === 1 ? thing : things}`;

/** The text with its first letter in upper case, unless it starts with dice. */
export const capital = (text: string): string => text.replace(/^(?!d[\d%({F])./u, (letter) => letter.toUpperCase());

/** The text as it goes within a sentence. An abbreviation keeps its capitals. */
export const uncapital = (text: string): string => text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());

/** "a soul", "an elf". */
export const withArticle = (noun: string): string =>
  `${/^(?:[aeio]|u(?!ni|s[eu])|hour|heir)/i.test(noun) ? "an" : "a"} ${noun}`;

/** "A, B and C". */
export const listing = (items: string[], last = "and"): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1)}` : items.join("");

/** What a game calls a soul, a life and being alive, as its `words` line has them. */
export type Words = Partial<Record<"soul" | "life" | "alive", string>>;

/** What readers call those who are counted, and the steps that they go through. */
export interface Terms {
  soul: string;
  souls: string;
  /** One step of the rules: for a party, an adventure. */
  life: string;
  lives: string;
  /** What a simulation rolls many of: for a party, parties. */
  trial: string;
  trials: string;
  /** "Still alive". */
  alive: string;
  /** The same within a sentence. */
  stillAlive: string;
  /** "the living". */
  theLiving: string;
  /** One run of `rebirth:`, also in a party. */
  ownLife: string;
  ownLives: string;
  isParty: boolean;
}

/** "hero/heroes" has both forms. Other words take the regular plural. */
function formsOf(word: string): [one: string, many: string] {
  const [one = "", many] = word.split("/").map((form) => form.trim());
  return [one, many ?? one.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=[sxz]|[cs]h)$/, "e") + "s"];
}

function termsWith(words: Words = {}, counted?: "members" | "parties"): Terms {
  const { alive = "Still alive" } = words;
  const [ownLife, ownLives] = formsOf(words.life ?? "life/lives");
  const [soul, souls] = formsOf(counted === "parties" ? "party" : (words.soul ?? (counted ? "member" : "soul")));
  const [life, lives] = counted ? formsOf("adventure") : [ownLife, ownLives];
  const [trial, trials] = counted ? formsOf("party") : [soul, souls];
  const stillAlive = uncapital(alive);
  const theLiving = words.alive ? `those ${stillAlive}` : "the living";
  return {
    soul,
    souls,
    life,
    lives,
    trial,
    trials,
    alive: capital(alive),
    stillAlive,
    theLiving,
    ownLife,
    ownLives,
    isParty: !!counted,
  };
}

export interface Worded {
  words?: Words | undefined;
}

/** The terms for some rules, or for a result that says whether they are a party's. */
export const termsOf = ({ party, words }: Worded & { party?: unknown }): Terms =>
  termsWith(words, party ? "members" : undefined);

/** The terms for those whom an answer counts. */
export const termsFor = ({ population, words }: Worded & { population?: { of?: "members" | "parties" } }): Terms =>
  termsWith(words, population?.of);

/** The terms for whole parties. */
export const PARTIES = termsWith({}, "parties");

/** For messages: what one step of the rules is called, and whose it is. */
export type Period = Pick<Terms, "life" | "trial" | "isParty">;

/** "1 life", "3 lives", "3 adventures". */
export const sayLives = (lives: number, terms: Terms): string => `${lives} ${lives === 1 ? terms.life : terms.lives}`;
