import { textAt } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { binary, combine, constant, numberIn, ONE, pick, read, set, ZERO } from "./build.js";
import { diceLeft, type Expansion, expandSum, streamDice } from "./dice.js";
import { covers } from "./evaluate.js";
import { facesOf } from "./faces.js";
import { addVariable, type Program, type Step, type StepOf, type Value, type VariableInfo } from "./program.js";
import { mapProgram, rewrite } from "./walk.js";
import type { Range } from "./program.js";

// The meaning of each step of chance, in plain rolls.

/** One roll over all the cards, from which each kind's stock is taken away in turn. */
function expandDraw({ variable, cards, stock, place }: StepOf<"draw">, variables: VariableInfo[]): Step[] {
  const rest = addVariable(variables);
  // Adding up the gaps is less work than picking, and gives the same range where the cards are in order.
  const gaps = cards.slice(1).map((card, before) => card - cards[before]!);
  const isInOrder = gaps.every((gap) => gap > 0 && gap < 1_000) || gaps.every((gap) => gap < 0 && gap > -1_000);
  const later = gaps.flatMap((gap, before) => {
    const isLater = binary("lt", ZERO, read(rest));
    const moved = binary(gap > 0 ? "add" : "sub", read(variable), binary("mul", isLater, constant(Math.abs(gap))));
    return [
      set(rest, binary("sub", read(rest), stock[before]!)),
      set(variable, isInOrder ? moved : pick(isLater, constant(cards[before + 1]!), read(variable))),
    ];
  });
  const roll: Step = { do: "roll", variable: rest, count: ONE, faces: combine("add", stock), place };
  return [roll, set(variable, constant(cards[0]!)), ...later];
}

/** Each die is rolled, or each card drawn, and counted under its face. */
export function expandDeal(
  { counts, faces, from, place }: StepOf<"deal">,
  variables: VariableInfo[],
  expansion?: Expansion,
): Step[] {
  const countUnder = (shown: Value, canShow: (face: number) => boolean) =>
    counts.flatMap((variable, at) =>
      canShow(faces[at]!)
        ? [set(variable, binary("add", read(variable), binary("eq", shown, constant(faces[at]!))))]
        : [],
    );
  const cleared = counts.map((variable) => set(variable, ZERO));
  if ("dice" in from)
    return cleared.concat(
      from.dice.flatMap((dice) => {
        const own = new Set(facesOf(dice.die, numberIn(dice.faces)!));
        return streamDice(dice, variables, (shown) => countUnder(shown, (face) => own.has(face)), expansion);
      }),
    );

  const card = addVariable(variables);
  const stock = from.stock.map((before, at) => binary("sub", before, read(counts[at]!)));
  const body = [
    ...expandDraw({ do: "draw", variable: card, cards: faces, stock, place }, variables),
    ...countUnder(read(card), () => true),
  ];
  const fault = { place, message: `\`${textAt(place)}\` is still drawing when the limit on turns is reached.` };
  return [...cleared, { do: "loop", id: card, times: from.count, body, fault }];
}

/** The most dice or cards that can show each face of a deal. `rangeOf` is asked about every value. */
export function mostShowing({ faces, from }: StepOf<"deal">, rangeOf: (value: Value) => Range): number[] {
  if (!("dice" in from)) {
    const [, most] = rangeOf(from.count);
    return from.stock.map((stock) => Math.max(0, Math.min(most, rangeOf(stock)[1])));
  }
  const left = from.dice.map((dice) => diceLeft(dice, rangeOf));
  const showing = (face: number) =>
    left.reduce((sum, { number, each }) => sum + (covers([each], face) ? number[1] : 0), 0);
  return faces.map((face) => Math.min(MOST, showing(face)));
}

export const needsExpanding = (step: Step): boolean => step.do === "dice" || step.do === "draw" || step.do === "deal";

/** The program with only plain dice in it. */
export function expandDice(program: Program, expansion?: Expansion): Program {
  const variables = [...program.variables];
  const expand = (step: Step) => {
    if (step.do === "dice") return expandSum(step, variables, expansion);
    if (step.do === "draw") return expandDraw(step, variables);
    return step.do === "deal" ? expandDeal(step, variables, expansion) : [step];
  };
  return { ...mapProgram(program, (steps) => rewrite(steps, expand)), variables };
}
