import { constant, numberIn, ONE } from "../program/build.js";
import { expandSum, isKeep, keptRanks } from "../program/dice.js";
import { evaluator } from "../program/evaluate.js";
import {
  addVariable,
  type Dice,
  ENGINE_VARIABLES,
  type Step,
  type StepOf,
  type Variable,
  type VariableInfo,
} from "../program/program.js";
import { mapDice, valuesOf } from "../program/walk.js";
import type { Budget } from "./budget.js";
import { type Odds, OddsMaker } from "./odds.js";
import type { Weights } from "./weights.js";

export type Roll = StepOf<"roll" | "dice" | "draw" | "share">;
/** The odds of what `steps` leave in `result`. */
export type Solve<W> = (steps: Step[], variables: VariableInfo[], result: Variable) => Odds<W>;

/** The odds of each roll, worked out once. Those of modified dice come from their expanded steps, a die at a time where that is the same. */
export class DiceOdds<W> {
  private readonly maker: OddsMaker<W>;
  private readonly known = new Map<string, Odds<W>>();
  /** For each kind of die, the sums of 0, 1, 2... of it. */
  private readonly sums = new Map<string, Odds<W>[]>();

  constructor(
    weights: Weights<W>,
    budget: Budget,
    private readonly solve: Solve<W>,
  ) {
    this.maker = new OddsMaker(weights, budget);
  }

  /** `numbers` are what the roll's `valuesOf` come to. */
  of(roll: Roll, numbers: readonly number[], thresholds?: number[]): Odds<W> {
    if (roll.do === "draw") return this.maker.weighted(roll.cards, numbers);
    const [count, faces] = numbers as [number, number];
    if (count <= 0) return this.maker.certain(0);
    if (roll.do === "share") return this.share(roll.isReplaced, numbers as [number, number, number]);
    if (thresholds && roll.do === "roll" && count === 1) return this.maker.bands(faces, thresholds);
    if (roll.do === "roll") return this.sum(`${faces}`, count, () => this.maker.die(faces));
    let next = 0;
    const dice = mapDice(roll, () => constant(numbers[next++]!));
    const key = JSON.stringify([count, faces, dice.die, dice.modifiers]);
    if (!this.known.has(key)) this.known.set(key, this.modified(dice, count));
    return this.known.get(key)!;
  }

  /** Gives the odds of a roll for the values in a frame. It is quick for as long as those stay the same. */
  forFrames(roll: Roll, thresholds?: number[]): (frame: Int32Array) => Odds<W> {
    const operands = valuesOf(roll).map(evaluator);
    const numbers = operands.map(() => 0);
    let odds: Odds<W> | undefined;
    return (frame) => {
      for (let at = 0; at < operands.length; at++) {
        const number = operands[at]!(frame);
        if (number !== numbers[at]) odds = undefined;
        numbers[at] = number;
      }
      return (odds ??= this.of(roll, numbers, thresholds));
    };
  }

  private share(isReplaced: boolean, [count, hits, others]: [number, number, number]): Odds<W> {
    const kind = `${hits} ${others} ${isReplaced}`;
    if (isReplaced) return this.sum(kind, count, () => this.maker.weighted([0, 1], [others, hits]));
    const picks = this.sums.get(kind) ?? this.sums.set(kind, [this.maker.certain(0)]).get(kind)!;
    while (picks.length <= count) picks.push(this.maker.oneMorePick(picks.at(-1)!, picks.length - 1, hits, others));
    return picks[count]!;
  }

  private sum(kind: string, count: number, one: () => Odds<W>): Odds<W> {
    if (!this.sums.has(kind)) this.sums.set(kind, [this.maker.certain(0), one()]);
    const sums = this.sums.get(kind)!;
    while (sums.length <= count) sums.push(this.maker.sum(sums.at(-1)!, sums[1]!));
    return sums[count]!;
  }

  private expanded(dice: Dice): Odds<W> {
    const variables = [...ENGINE_VARIABLES];
    const variable = addVariable(variables, "dice");
    return this.solve(expandSum({ ...dice, do: "dice", variable }, variables), variables, variable);
  }

  /** All the values of `dice` are constants. */
  private modified(dice: Dice, count: number): Odds<W> {
    const { modifiers } = dice;
    const firstKeep = modifiers.findIndex(isKeep);
    if (firstKeep < 0)
      return this.sum(JSON.stringify([dice.faces, dice.die, modifiers]), count, () =>
        this.expanded({ ...dice, count: ONE }),
      );
    const [early, keeps] = [modifiers.slice(0, firstKeep), modifiers.slice(firstKeep)];
    if (early.some(({ kind }) => kind === "!") || !keeps.every(isKeep)) return this.expanded(dice);

    // Keeps and drops leave one run of ranks, counted from the highest.
    let ranks = { from: 0, to: count };
    for (const { kind, amount } of keeps) {
      const kept = keptRanks(kind, numberIn(amount)!, ranks.to - ranks.from);
      ranks = { from: ranks.from + kept.from, to: ranks.from + kept.to };
    }
    const { from, to } = ranks;
    const die = this.expanded({ ...dice, count: ONE, modifiers: early });
    // Counting from the nearer end has fewer ranks to follow.
    return count - from < to
      ? this.maker.ranked(die, count, { from: count - to, to: count - from }, "lowest")
      : this.maker.ranked(die, count, { from, to }, "highest");
  }
}
