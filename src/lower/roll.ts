import { refuse, textAt } from "../language/diagnostic.js";
import { LIMITS, MOST } from "../language/limits.js";
import type { ExpressionOf, Modifier } from "../language/syntax.js";
import { binary, constant, numberIn, ONE, read, ZERO } from "../program/build.js";
import { explodes, isKeep, matchingSides, simplestModifiers } from "../program/dice.js";
import { describeFault } from "../program/evaluate.js";
import type { Value } from "../program/program.js";
import { grouped } from "../text/numbers.js";
import type { Lowering } from "./lowering.js";

/** Emits a roll, behind the checks that let every engine trust its count and faces. */
export function emitRoll(
  lowering: Lowering,
  dice: ExpressionOf<"dice">,
  given: [Value, Value],
  modifiers: Modifier<number>[],
): Value {
  const { place, die } = dice;
  const text = textAt(place);
  const [count, faces] = [lowering.share(given[0]), lowering.share(given[1])];
  const literal = dice.count.kind === "number" && dice.faces.kind === "number";
  const check = (bad: Value, message: string, hint?: string) => {
    const test = binary("and", binary("lt", ZERO, count()), bad);
    const fault = { place, message: `\`${text}\` ${message}`, hint };
    if (literal && test.op === "const" && test.value)
      refuse(
        describeFault(
          fault,
          [count(), faces()].map((value) => numberIn(value)!),
        ).message,
        place,
        hint,
      );
    lowering.failIf(test, fault, count(), faces());
  };

  check(binary("lt", faces(), ONE), "asks for a die with {1} faces.", "A die needs at least one face.");
  check(binary("lt", constant(LIMITS.dice), count()), `rolls {0} dice; the limit is ${grouped(LIMITS.dice)}.`);
  const mostDice = binary("div", constant(MOST), binary("max", faces(), ONE));
  check(binary("lt", mostDice, count()), `could overflow: {0} dice of {1} faces can pass ${grouped(MOST)}.`);
  for (const modifier of modifiers) {
    if (explodes(modifier)) check(binary("eq", faces(), ONE), "can never stop: a one-faced die always explodes.");
    if (modifier.kind === "rr")
      check(
        binary("eq", matchingSides(modifier, die, faces()).skipped, faces()),
        "can never stop: every face is rerolled.",
        "Use `ro` to reroll once.",
      );
  }
  if (
    simplestModifiers({ count: count(), modifiers }).some(
      (modifier) => isKeep(modifier) && modifier.amount > LIMITS.diceSetAside,
    )
  )
    refuse(
      `\`${text}\` sets aside more than the limit of ${LIMITS.diceSetAside} dice.`,
      place,
      "Keep fewer dice, or drop fewer.",
    );

  const variable = (lowering.lastRoll = lowering.fresh());
  const roll = { variable, count: count(), faces: faces(), place };
  lowering.emit(
    die === "plain" && modifiers.length === 0 ? { do: "roll", ...roll } : { do: "pool", ...roll, die, modifiers },
  );
  const showsFaces = die === "plain" && !modifiers.some(({ kind }) => kind === "rr");
  lowering.tell({ kind: "dice", place, showsFaces }, read(variable));
  return read(variable);
}
