import { gapsOf } from "./coverage.js";
import { extentOf } from "./ranges.js";
import { sayModifiers, wholeSum } from "./roll-text.js";
import { isRoll, rollOf } from "./roll.js";
import type { Given, Roll, Row } from "./table.js";

// Rolls that add something by name.

function typedRoll(text: string): Roll {
  const sum = isRoll(text) ? undefined : wholeSum(text.trim());
  return sum ? { ...rollOf(sum.dice), modifiers: sum.modifiers } : rollOf(text);
}

/** What `--roll` says: dice, dice with modifiers, or `A by B`. */
export function givenRoll(text: string): Given {
  const sides = text.split(/ by /i);
  return sides.length === 2 && isRoll(sides[1]!) ? { ...typedRoll(sides[0]!), by: rollOf(sides[1]!) } : typedRoll(text);
}

/** Sets the first modifier to the value nearest to 0 that leaves no gap, if there is one. */
export function withDefault(roll: Roll, rows: readonly Row[]): Roll {
  const { modifiers, values } = roll;
  const [first] = modifiers;
  if (!first || gapsOf(roll, rows).length === 0) return roll;
  const [low, high] = extentOf(rows.flatMap(({ spans }) => spans));
  const needed = low > values[0]! ? low - values[0]! : Math.min(0, high - values.at(-1)!);
  const [sign, steps] = [first.sign === "+" ? 1 : -1, Math.sign(needed) * Math.ceil(Math.abs(needed) / first.times)];
  const shifted = {
    ...roll,
    values: values.map((value) => value + steps * first.times),
    modifiers: modifiers.with(0, { ...first, value: sign * steps * first.over }),
  };
  return gapsOf(shifted, rows).length === 0 ? shifted : roll;
}

export const noteModifiers = ({ modifiers }: Roll): string[] =>
  modifiers.map((one) => {
    const why = one.value === 0 ? "" : ", the nearest to 0 at which every total has a row";
    return `In the roll's "${sayModifiers([one]).trim()}", ${one.label} is a setting, taken to be ${one.value}${why}.`;
  });
