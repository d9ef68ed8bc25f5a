import type { Modifier } from "../language/syntax.js";
import { upTo } from "../text/lists.js";
import { binary, combine, constant, numberIn, ONE, pick, ZERO } from "./build.js";
import type { Sides, Value } from "./program.js";

// What the sides of a die show.

const DIGITS = { d66: 2, d666: 3 };

/** What the die shows on its `side`, counting sides from 1 in rising order. */
export function faceOn(die: Sides, side: Value): Value {
  if (die === "plain") return side;
  if (die === "fudge") return binary("sub", side, constant(2));
  if (typeof die !== "string") return listedFace(die, side, 1, die.length);
  let face = ZERO;
  for (let digit = 0; digit < DIGITS[die]; digit++) {
    const pips = binary("mod", binary("div", binary("sub", side, ONE), constant(6 ** digit)), constant(6));
    face = binary("add", face, binary("mul", binary("add", pips, ONE), constant(10 ** digit)));
  }
  return face;
}

/** A binary search among the sides from `first` to `last`, which stops at a run of equal faces. */
function listedFace(faces: readonly number[], side: Value, first: number, last: number): Value {
  if (side.op === "const") return constant(faces[side.value - 1]!);
  if (faces[first - 1] === faces[last - 1]) return constant(faces[first - 1]!);
  const middle = (first + last) >> 1;
  const early = listedFace(faces, side, first, middle);
  return pick(binary("le", side, constant(middle)), early, listedFace(faces, side, middle + 1, last));
}

export const faceNumber = (die: Sides, side: number): number => numberIn(faceOn(die, constant(side)))!;

/** The face on each side, rising. */
export const facesOf = (die: Sides, sides: number): number[] => upTo(sides).map((side) => faceNumber(die, side + 1));

export type Matching = Modifier<Value> & { kind: "ro" | "rr" | "cs" };

/** Whether a modifier's test holds for this face. */
export function matches({ test, amount }: Matching, face: Value): Value {
  if (test === ">=") return binary("le", amount, face);
  return binary(test === "=" ? "eq" : "le", face, amount);
}

/** The sides that `modifier` matches are a run: `skipped` sides, after the first `before`. */
export function matchingSides({ test, amount }: Matching, die: Sides, sides: Value): { before: Value; skipped: Value } {
  const sidesThat = (op: "lt" | "le") => {
    if (die !== "plain") {
      const passes = facesOf(die, numberIn(sides)!).map((face) => binary(op, constant(face), amount));
      return combine("add", passes);
    }
    return op === "le" ? binary("max", amount, ZERO) : binary("sub", binary("max", amount, ONE), ONE);
  };
  const before = test === "<=" ? ZERO : sidesThat("lt");
  const last = test === ">=" ? sides : binary("min", sides, sidesThat("le"));
  return { before, skipped: binary("max", ZERO, binary("sub", last, before)) };
}
