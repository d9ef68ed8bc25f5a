import { gapsOf } from "./coverage.js";
import { modifiedRoll } from "./header.js";
import { extentOf } from "./ranges.js";
import { isRoll, rollOf } from "./roll.js";
import type { Given, Roll, Row } from "./table.js";

// Rolls that add something by name.

function typedRoll(text: string): Roll {
  const modified = isRoll(text) ? undefined : modifiedRoll(text.trim());
  return modified ? { ...rollOf(modified.dice), modifier: modified.modifier } : rollOf(text);
}

/** What `--roll` says: dice, dice with a modifier, or `A by B`. */
export function givenRoll(text: string): Given {
  const sides = text.split(/ by /i);
  return sides.length === 2 && isRoll(sides[1]!) ? { ...typedRoll(sides[0]!), by: rollOf(sides[1]!) } : typedRoll(text);
}

/** Sets the modifier to the value nearest to 0 that leaves no gap, if there is one. */
export function withDefault(roll: Roll, rows: readonly Row[]): Roll {
  const { modifier, values } = roll;
  if (!modifier || gapsOf(roll, rows).length === 0) return roll;
  const [low, high] = extentOf(rows.flatMap(({ spans }) => spans));
  const shift = low > values[0]! ? low - values[0]! : Math.min(0, high - values.at(-1)!);
  const shifted = {
    ...roll,
    values: values.map((value) => value + shift),
    modifier: { ...modifier, value: modifier.sign === "+" ? shift : -shift },
  };
  return gapsOf(shifted, rows).length === 0 ? shifted : roll;
}

export function noteModifier({ modifier }: Roll): string[] {
  if (!modifier) return [];
  const why = modifier.value === 0 ? "" : ", the nearest to 0 at which every total has a row";
  return [`The roll's "${modifier.sign} ${modifier.label}" is a setting, taken to be ${modifier.value}${why}.`];
}
