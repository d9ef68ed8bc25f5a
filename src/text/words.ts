import { grouped } from "./numbers.js";

/** "1 claim", "2,000 claims". */
export const counting = (count: number, thing: string, things = `${thing}s`): string =>
  `${grouped(count)} ${count === 1 ? thing : things}`;

/** The text with its first letter in upper case. */
export const capital = (text: string): string => text.replace(/^./u, (letter) => letter.toUpperCase());

/** "1 life", "3 lives". */
export const sayLives = (lives: number): string => `${lives} ${lives === 1 ? "life" : "lives"}`;
