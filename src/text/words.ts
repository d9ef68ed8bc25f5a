import { grouped } from "./numbers.js";

/** "1 claim", "2,000 claims". */
export const counting = (count: number, thing: string, things = `${thing}s`): string =>
  `${grouped(count)} ${count === 1 ? thing : things}`;

/** The text with its first letter in upper case. */
export const capital = (text: string): string => text.replace(/^./u, (letter) => letter.toUpperCase());

/** What one step of the rules is: a soul's life, or a party's adventure. */
export type Period = "life" | "adventure";

/** What readers call those who are counted, the steps that they go through, and what a simulation rolls many of. */
export interface Terms {
  soul: string;
  souls: string;
  life: string;
  lives: string;
  trial: string;
  trials: string;
}

export const SOULS: Terms = {
  soul: "soul",
  souls: "souls",
  life: "life",
  lives: "lives",
  trial: "soul",
  trials: "souls",
};
const IN_PARTY = { life: "adventure", lives: "adventures", trial: "party", trials: "parties" };
export const MEMBERS: Terms = { soul: "member", souls: "members", ...IN_PARTY };
export const PARTIES: Terms = { soul: "party", souls: "parties", ...IN_PARTY };

/** The terms for some rules. */
export const termsOf = ({ party }: { party?: unknown }): Terms => (party ? MEMBERS : SOULS);

/** The terms for an answer that counts these. */
export const termsFor = (counted: "members" | "parties" | undefined): Terms =>
  counted ? { members: MEMBERS, parties: PARTIES }[counted] : SOULS;

/** "1 life", "3 lives", "3 adventures". */
export const sayLives = (lives: number, terms = SOULS): string => `${lives} ${lives === 1 ? terms.life : terms.lives}`;
