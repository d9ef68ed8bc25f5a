import { type Cursor, MINUS } from "./cursor.js";
import { refuse, textAt } from "./diagnostic.js";
import type { Die, Expression, Faces, Modifier } from "./syntax.js";
import { DICE, WORD } from "./words.js";

/** Reads a number, or a bracketed expression, that touches what came before. */
type ReadAmount = () => Expression | undefined;

const SPECIAL: Record<string, [Die, number]> = {
  "%": ["plain", 100],
  f: ["fudge", 3],
  "66": ["d66", 36],
  "666": ["d666", 216],
};

/** Reads from the `d` on. `from` is where the count began. */
export function parseDice(
  cursor: Cursor,
  from: number,
  count: Expression | undefined,
  amount: ReadAmount,
  readFaces: () => Faces,
): Expression {
  cursor.take(/d/iy);
  const number = (value: number): Expression => ({ kind: "number", value, place: cursor.since(from) });
  const special = SPECIAL[cursor.takeTouching(/%|f|666?(?!\d)/iy)?.toLowerCase() ?? ""];
  const listed = !special && cursor.takeTouching(/\{/y) ? readFaces() : undefined;
  const faces = special || listed ? number(special?.[1] ?? 0) : (amount() ?? cursor.expected("the number of faces"));

  const modifiers: Modifier<Expression>[] = [];
  for (let modifier; (modifier = parseModifier(cursor, from, amount));) {
    if (modifiers.at(-1)?.kind === "cs")
      refuse("Nothing can follow `cs`: it turns the dice into a count.", cursor.since(from), "Put `cs` last.");
    if (modifiers.push(modifier) > 8) refuse("These dice have more than 8 modifiers.", cursor.since(from));
  }
  const several = count !== undefined && !(count.kind === "number" && count.value === 1);
  refuseTouchingComparison(cursor, from, several, modifiers.at(-1)?.kind, amount);
  return {
    kind: "dice",
    count: count ?? number(1),
    die: listed ?? special?.[0] ?? "plain",
    faces,
    modifiers,
    place: cursor.since(from),
  };
}

function parseModifier(cursor: Cursor, from: number, amount: ReadAmount): Modifier<Expression> | undefined {
  const dice = textAt(cursor.since(from));
  const word = cursor.takeTouching(/!!?|k[hl]?|d[hl]|d(?=\d)|r[or]?|cs/iy)?.toLowerCase();
  switch (word) {
    case "!":
    case "!!":
      return { kind: word };
    case "k":
    case "kh":
    case "kl":
    case "dh":
    case "dl":
      return {
        kind: word === "k" ? "kh" : word,
        amount: amount() ?? { kind: "number", value: 1, place: cursor.since(from) },
      };
    case "d": {
      const count = cursor.takeTouching(/\d+/y);
      return ambiguous(
        cursor,
        from,
        `\`${dice}dl${count}\` to drop the lowest`,
        `\`(${dice})d${count}\` to roll that many dice`,
      );
    }
    case "r": {
      const [, sign, number] = /^([<>=≤≥]*)(.*)/.exec(cursor.takeTouching(/(?:[<>=]=?|[≤≥])?\d*/y)!)!;
      const tests = testsFor(sign!, number || "1");
      return ambiguous(
        cursor,
        from,
        `${either(tests.map((test) => `${dice}ro${test}`))} to reroll once`,
        `${either(tests.map((test) => `${dice}rr${test}`))} to reroll until it misses`,
      );
    }
    case "cs":
      refuseBareCount(cursor, from, dice, amount);
      return { kind: word, ...parseTest(cursor, from, dice + word, amount) };
    case "ro":
    case "rr":
      return { kind: word, ...parseTest(cursor, from, dice + word, amount) };
    default:
      return undefined;
  }
}

const either = (spellings: string[]) => spellings.map((one) => `\`${one}\``).join(" or ");

/** A comparison as a modifier may spell it. A strict one has two readings: with the number, and without. */
function testsFor(sign: string, amount: string): string[] {
  if (sign !== "<" && sign !== ">") return [sign + amount];
  const beyond = /^-?\d+$/.test(amount)
    ? Number(amount) + (sign === "<" ? -1 : 1)
    : `(${amount} ${sign === "<" ? "-" : "+"} 1)`;
  return [`${sign}=${amount}`, `${sign}=${beyond}`];
}

/** Roll20 reads `1d20cs20` as a plain d20 that shows a 20 in green. */
function refuseBareCount(cursor: Cursor, from: number, dice: string, readAmount: ReadAmount): void {
  const value = readAmount();
  if (!value) return;
  const amount = textAt(value.place);
  ambiguous(
    cursor,
    from,
    `\`${dice}cs=${amount}\` to count the dice that show ${amount}`,
    `\`${dice}\` for the roll itself`,
  );
}

function parseTest(cursor: Cursor, from: number, dice: string, readAmount: ReadAmount) {
  const sign = cursor.takeTouching(/<=|>=|==?|[<>≤≥]/y) ?? "=";
  const negative = cursor.takeTouching(MINUS);
  const value = readAmount() ?? cursor.expected("a number that touches the modifier", `For example, \`${dice}>=5\`.`);
  const amount: Expression = negative ? { kind: "negate", value, place: value.place } : value;
  if (sign === "<" || sign === ">") {
    const text = (negative ? "-" : "") + textAt(value.place);
    const [including, excluding] = testsFor(sign, text);
    ambiguous(cursor, from, `\`${dice}${including}\` to include ${text}`, `\`${dice}${excluding}\` to leave it out`);
  }
  const test = /[<≤]/.test(sign) ? "<=" : /[>≥]/.test(sign) ? ">=" : "=";
  return { test, amount } as const;
}

function refuseTouchingComparison(
  cursor: Cursor,
  from: number,
  several: boolean,
  last: Modifier<Expression>["kind"] | undefined,
  readAmount: ReadAmount,
): void {
  const dice = textAt(cursor.since(from));
  const explodes = last === "!" || last === "!!";
  const sign = several || explodes ? cursor.takeTouching(/[<>=]=?|[≤≥≠]/y) : undefined;
  if (sign === undefined) return;
  const isRoll = cursor.sees(DICE) !== undefined;
  const amount = readAmount();
  const value = amount ? textAt(amount.place) : (cursor.take(/-?\d+(?!\p{L})/uy) ?? cursor.take(WORD) ?? "1");
  const loop = "a `while` loop to explode on faces other than the top one";
  // With a modifier still to come, the comparison can only be the explosion's own.
  if (explodes && cursor.takeTouching(/(?:k|d[hl]|r|cs)[^\s:,)]*/iy))
    ambiguous(cursor, from, `\`${dice}\` to explode on the top face`, loop);
  if (explodes && sign === "=")
    ambiguous(
      cursor,
      from,
      `\`${dice.slice(0, -1)} != ${value}\` for "is not"`,
      `\`${dice} == ${value}\` for exploding dice`,
    );
  const readings = [`\`${dice} ${sign} ${value}\` to compare the ${last === "cs" ? "count" : "sum"}`];
  if (last !== "cs" && sign !== "≠" && !isRoll) {
    const tests = testsFor(sign, /^[-\d(]/.test(value) ? value : `(${value})`);
    readings.push(`${either(tests.map((test) => `${dice}cs${test}`))} to count the dice that match`);
  }
  ambiguous(cursor, from, ...readings, ...(explodes ? [loop] : []));
}

function ambiguous(cursor: Cursor, from: number, ...readings: string[]): never {
  const place = cursor.since(from);
  return refuse(
    `\`${textAt(place)}\` means different things in different dice rollers.`,
    place,
    `Write ${readings.join(", or ")}.`,
  );
}
