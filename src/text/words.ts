import { grouped } from "./numbers.js";

/** "1 claim", "2,000 claims". */
export const counting = (count: number, thing: string, things = `${thing}s`): string =>
  `${grouped(count)} ${count === 1 ? thing : things}`;

/** The text with its first letter in upper case. */
export const capital = (text: string): string => text.replace(/^./u, (letter) => letter.toUpperCase());

/** What one step of the rules is: a soul's life, or a party's adventure. */
export type Period = "life" | "adventure";
export const PERIODS = { life: "lives", adventure: "adventures" } as const;

/** "1 life", "3 lives", "3 adventures". */
export const sayLives = (lives: number, period: Period = "life"): string =>
  `${lives} ${lives === 1 ? period : PERIODS[period]}`;
