import { refuse, textAt } from "../language/diagnostic.js";
import { LIMITS, MOST } from "../language/limits.js";
import type { ExpressionOf } from "../language/syntax.js";
import { binary, constant, isConstant, numberIn, ONE, read, ZERO } from "../program/build.js";
import { explodes, isKeep, simplestModifiers } from "../program/dice.js";
import { describeFault } from "../program/evaluate.js";
import { matchingSides } from "../program/faces.js";
import type { Dice, Value } from "../program/program.js";
import { grouped } from "../text/numbers.js";
import { asNumber, type Lowering, type Typed } from "./lowering.js";

/** Emits the checks that let every engine trust the dice's values, and gives the dice with those cheap to mention. */
export function checkedDice(lowering: Lowering, dice: ExpressionOf<"dice">, given: Dice): Dice {
  const { place, die } = given;
  const text = textAt(place);
  const [count, faces] = [lowering.share(given.count), lowering.share(given.faces)];
  const modifiers = given.modifiers.map((modifier) => {
    if (!("amount" in modifier)) return modifier;
    return {
      ...modifier,
      amount: lowering.share(isKeep(modifier) ? binary("max", modifier.amount, ZERO) : modifier.amount)(),
    };
  });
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
  const listed = typeof die === "string" ? undefined : { low: die[0]!, high: die.at(-1)! };
  const widest = listed && Math.max(1, -listed.low, listed.high);
  const mostDice = widest
    ? constant(Math.floor(MOST / widest))
    : binary("div", constant(MOST), binary("max", faces(), ONE));
  check(
    binary("lt", mostDice, count()),
    `could overflow: {0} ${listed ? "of these dice" : "dice of {1} faces"} can pass ${grouped(MOST)}.`,
  );
  for (const modifier of modifiers) {
    const isOneFaced = listed ? constant(Number(listed.low === listed.high)) : binary("eq", faces(), ONE);
    if (explodes(modifier)) check(isOneFaced, "can never stop: a one-faced die always explodes.");
    if (modifier.kind === "!!" && listed && listed.high < 0)
      refuse(
        `\`${text}\` has no face above 0 to add up.`,
        place,
        "Use `!`, or list the faces as positive and subtract.",
      );
    if (modifier.kind === "rr")
      check(
        binary("eq", matchingSides(modifier, die, faces()).skipped, faces()),
        "can never stop: every face is rerolled.",
        "Use `ro` to reroll once.",
      );
  }
  for (const modifier of simplestModifiers({ count: count(), modifiers })) {
    if (!isKeep(modifier)) continue;
    const most = modifiers.some(({ kind }) => kind === "!") ? modifier.amount : binary("min", modifier.amount, count());
    const message = `sets aside more than the limit of ${LIMITS.diceSetAside} dice.`;
    const hint = "Keep fewer dice, or drop fewer.";
    if (modifier.amount.op !== "const") check(binary("lt", constant(LIMITS.diceSetAside), most), message, hint);
    else if (modifier.amount.value > LIMITS.diceSetAside) refuse(`\`${text}\` ${message}`, place, hint);
  }
  return { count: count(), faces: faces(), die, modifiers, place };
}

/** Emits a roll of checked dice, and gives their sum. */
export function emitRoll(lowering: Lowering, dice: Dice): Typed {
  const { count, faces, die, modifiers, place } = dice;
  const variable = (lowering.lastRoll = lowering.fresh());
  const isPlain = die === "plain" && modifiers.length === 0;
  lowering.emit(isPlain ? { do: "roll", variable, count, faces, place } : { do: "dice", variable, ...dice });
  const showsFaces = die === "plain" && !modifiers.some(({ kind }) => kind === "rr");
  lowering.tell({ kind: "dice", place, showsFaces }, read(variable));
  const isEven = isPlain && isConstant(count, 1) && faces.op === "const";
  return { ...asNumber(read(variable)), ...(isEven && { index: { length: faces.value, loose: 1, lists: new Set() } }) };
}
