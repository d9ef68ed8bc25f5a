import { type Place, textAt } from "../language/diagnostic.js";
import { LEAST, LIMITS, MOST } from "../language/limits.js";
import type { Modifier } from "../language/syntax.js";
import { grouped } from "../text/numbers.js";
import { binary, constant, numberIn, ONE, pick, read, set, when, ZERO } from "./build.js";
import { faceNumber, faceOn, matches, matchingSides } from "./faces.js";
import { rangeOfOp } from "./passes/ranges.js";
import {
  addVariable,
  type Bounded,
  type Dice,
  type Fault,
  type Range,
  type Step,
  type StepOf,
  type Value,
  type Variable,
  type VariableInfo,
} from "./program.js";
import { sizeOf } from "./walk.js";

// The meaning of every dice form, as steps over plain dice. Each engine runs these steps.

export type Keep<Amount = Value> = Modifier<Amount> & { kind: "kh" | "kl" | "dh" | "dl" };
/** Passes one die on to the later modifiers. */
export type Pass = (die: Value) => Step[];

export const isKeep = <Amount>(modifier: Modifier<Amount>): modifier is Keep<Amount> =>
  ["kh", "kl", "dh", "dl"].includes(modifier.kind);
export const explodes = ({ kind }: Modifier<unknown>): boolean => kind === "!" || kind === "!!";

/** What a keep or a drop leaves of `size` dice: those ranked `from` up to `to`, counting from 0 at the highest. */
export function keptRanks(kind: Keep["kind"], amount: number, size: number): { from: number; to: number } {
  const named = Math.max(0, Math.min(amount, size));
  switch (kind) {
    case "kh":
      return { from: 0, to: named };
    case "kl":
      return { from: size - named, to: size };
    case "dh":
      return { from: named, to: size };
    case "dl":
      return { from: 0, to: size - named };
  }
}

function keptCount(kind: Keep["kind"], amount: number, size: number): number {
  const { from, to } = keptRanks(kind, amount, size);
  return to - from;
}

/** Keeping the highest 3 of 4 is dropping the lowest 1. Picks the wording that sets fewer dice aside. */
export function simplestModifiers({ count, modifiers }: Pick<Dice, "count" | "modifiers">): Modifier<Value>[] {
  let size = count.op === "const" ? Math.max(0, count.value) : undefined;
  return modifiers.map((modifier) => {
    if (modifier.kind === "!" || (isKeep(modifier) && modifier.amount.op !== "const")) size = undefined;
    if (size === undefined || !isKeep(modifier)) return modifier;
    const amount = Math.min(numberIn(modifier.amount)!, size);
    const rest = size - amount;
    size = keptCount(modifier.kind, amount, size);
    const opposite = ({ kh: "dl", kl: "dh", dh: "kl", dl: "kh" } as const)[modifier.kind];
    return rest < amount
      ? { kind: opposite, amount: constant(rest) }
      : { kind: modifier.kind, amount: constant(amount) };
  });
}

/** How many dice a roll can leave after its modifiers, and what each can show. `rangeOf` is asked about every value. */
export function diceLeft(
  { count, faces, die = "plain", modifiers = [] }: Pick<Dice, "count" | "faces"> & Partial<Dice>,
  rangeOf: (value: Value) => Range,
): { number: Range; each: Range } {
  let [fewest, most] = rangeOf(count).map((end) => Math.max(0, end)) as [number, number];
  let low = faceNumber(die, 1);
  let high = faceNumber(die, Math.max(1, rangeOf(faces)[1]));
  for (const modifier of modifiers) {
    const amounts = "amount" in modifier ? rangeOf(modifier.amount) : [];
    if (modifier.kind === "!") most *= LIMITS.loopTurns;
    else if (modifier.kind === "!!") high *= LIMITS.loopTurns;
    else if (modifier.kind === "cs") [low, high] = [0, 1];
    else if (isKeep(modifier)) {
      fewest = Math.min(...amounts.map((amount) => keptCount(modifier.kind, amount, fewest)));
      most = Math.max(...amounts.map((amount) => keptCount(modifier.kind, amount, most)));
    }
  }
  return { number: [fewest, most], each: [low, high] };
}

/** What a roll's sum can be. */
export function diceRange(...given: Parameters<typeof diceLeft>): Range {
  const { number, each } = diceLeft(...given);
  const [low, high] = rangeOfOp("mul", number, each);
  return [Math.max(LEAST, low) + 0, Math.min(MOST, high) + 0];
}

export const overflowAt = (place: Place, sign: string): Fault => ({
  place,
  message: `\`${textAt(place)}\` overflows: ${sign} is beyond ±${grouped(MOST)}.`,
  hint: "Cap the number with `min` or `clamp`.",
});

/** With `isFlat`, exploding dice share one loop, which suits lanes that wait for one another. The dice are the same. */
export interface Expansion {
  isFlat?: boolean;
}

/** So few that they cannot come near the limit on a loop's turns, unless they never stop. */
const MOST_IN_ONE_LOOP = 1_000;

const mostOf = (value: Value) => numberIn(value) ?? (value as Partial<Bounded>).range?.[1] ?? Infinity;

/** Dice stream through the modifiers one at a time, so that a roll of any size needs few variables. */
class DiceExpander {
  /** Below every face: a place where no die has been set aside yet. */
  private readonly empty: Value;
  private readonly overflow: Fault;
  private readonly endless: Fault;
  private readonly opening: Step[] = [];
  private readonly closing: (() => Step[])[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly variables: VariableInfo[],
  ) {
    this.empty = constant(Math.min(-1, faceNumber(dice.die, 1)) - 1);
    this.overflow = overflowAt(dice.place, "{0} + {1}");
    this.endless = {
      place: dice.place,
      message: `\`${textAt(dice.place)}\` is still rolling after ${grouped(LIMITS.loopTurns)} dice.`,
    };
  }

  expand(sink: Pass, { isFlat }: Expansion): Step[] {
    const { count } = this.dice;
    const modifiers = simplestModifiers(this.dice);
    const isOneLoop = isFlat && modifiers[0]?.kind === "!" && mostOf(count) <= MOST_IN_ONE_LOOP;
    let pass = sink;
    for (const modifier of modifiers.slice(isOneLoop ? 1 : 0).toReversed()) pass = this.apply(modifier, pass);
    const rollOne = (face: Variable) => [...this.roll(face), ...pass(read(face))];
    const rolls = isOneLoop ? this.explodeAll(rollOne) : this.repeat(count, () => rollOne(this.fresh()));
    const closing = this.closing.toReversed().flatMap((close) => close());
    return [...this.opening, ...rolls, ...closing];
  }

  private fresh(): Variable {
    return addVariable(this.variables, `die${this.variables.length}`);
  }

  private roll(face: Variable, sides = this.dice.faces, adjust: Step[] = []): Step[] {
    const shown = this.dice.die === "plain" ? [] : [set(face, faceOn(this.dice.die, read(face)))];
    return [{ do: "roll", variable: face, count: ONE, faces: sides, place: this.dice.place }, ...adjust, ...shown];
  }

  private repeat(times: Value, turn: () => Step[]): Step[] {
    const body = turn();
    if (times.op !== "const" || times.value * sizeOf(body) > 400)
      return [{ do: "loop", id: this.fresh(), times, body, fault: this.endless }];
    return Array.from({ length: times.value }, (_, index) => (index === 0 ? body : turn())).flat();
  }

  /** Runs `each` on the die, and on a new roll for as long as the top face shows. */
  private explode(face: Variable, each: Step[]): Step {
    const label = this.fresh();
    const stop = when(binary("ne", read(face), faceOn(this.dice.die, this.dice.faces)), [{ do: "leave", label }]);
    const body = [...each, ...stop, ...this.roll(face)];
    return { do: "block", label, body: [{ do: "loop", id: label, times: undefined, body, fault: this.endless }] };
  }

  /** All the dice in one loop, in which a top face leaves as many to roll as before. */
  private explodeAll(rollOne: (face: Variable) => Step[]): Step[] {
    const [label, left, face] = [this.fresh(), this.fresh(), this.fresh()];
    const isSpent = binary("ne", read(face), faceOn(this.dice.die, this.dice.faces));
    const body = [
      ...when(binary("le", read(left), ZERO), [{ do: "leave", label }]),
      ...rollOne(face),
      set(left, binary("sub", read(left), isSpent)),
    ];
    const loop: Step = { do: "loop", id: label, times: undefined, body, fault: this.endless };
    return [set(left, this.dice.count), { do: "block", label, body: [loop] }];
  }

  private apply(modifier: Modifier<Value>, pass: Pass): Pass {
    if (isKeep(modifier)) return this.setAside(modifier, pass);
    return (value) => {
      const face = this.fresh();
      return [set(face, value), ...this.change(modifier, face, pass)];
    };
  }

  private change(modifier: Exclude<Modifier<Value>, Keep>, face: Variable, pass: Pass): Step[] {
    switch (modifier.kind) {
      case "!":
        return [this.explode(face, pass(read(face)))];
      case "!!": {
        const sum = this.fresh();
        const add = set(sum, binary("add", read(sum), read(face), this.overflow));
        return [set(sum, ZERO), this.explode(face, [add]), ...pass(read(sum))];
      }
      case "ro":
        return [...when(matches(modifier, read(face)), this.roll(face)), ...pass(read(face))];
      case "rr": {
        // Rerolling until it misses is one roll over the sides that miss.
        const { before, skipped } = matchingSides(modifier, this.dice.die, this.dice.faces);
        const skip = set(face, binary("add", read(face), pick(binary("le", read(face), before), ZERO, skipped)));
        const again = this.roll(face, binary("sub", this.dice.faces, skipped), [skip]);
        return [...when(matches(modifier, read(face)), again), ...pass(read(face))];
      }
      case "cs":
        return pass(matches(modifier, read(face)));
    }
  }

  /** The most dice that a keep or a drop can have to set aside. */
  private roomFor(amount: Value): number {
    if (amount.op === "const") return amount.value;
    const dice = this.dice.modifiers.some(({ kind }) => kind === "!") ? Infinity : mostOf(this.dice.count);
    return Math.max(0, Math.min(mostOf(amount), dice, LIMITS.diceSetAside));
  }

  /**
   * Holds the highest or lowest dice so far, in order. A drop passes on the others. At the end, a keep passes on the first
   * `amount` of those held, and a drop any after them.
   */
  private setAside({ kind, amount }: Keep, pass: Pass): Pass {
    const held = Array.from({ length: this.roomFor(amount) }, () => this.fresh());
    const passIfAny = (face: Variable) => when(binary("ne", read(face), this.empty), pass(read(face)));
    const keeps = kind.startsWith("k");
    const shift = () =>
      held.map((place, index) => set(place, index + 1 < held.length ? read(held[index + 1]!) : this.empty));
    const passHeld = (times: Value) => this.repeat(times, () => [...passIfAny(held[0]!), ...shift()]);
    const room = constant(held.length);
    const named = () => binary("min", amount, room);
    this.opening.push(...held.map((place) => set(place, this.empty)));
    if (held.length > 0 && keeps) this.closing.push(() => passHeld(named()));
    else if (held.length > 0 && amount.op !== "const")
      this.closing.push(() => [...this.repeat(named(), shift), ...passHeld(room)]);
    return (value) => {
      const [face, other] = [this.fresh(), this.fresh()];
      const sort = held.flatMap((place) => {
        const higher = binary("max", read(other), read(face));
        const lower = binary("min", read(other), read(face));
        const isFree = () => binary("eq", read(other), this.empty);
        const [stays, goes] = kind.endsWith("h")
          ? [higher, lower]
          : [pick(isFree(), read(face), lower), pick(isFree(), this.empty, higher)];
        return [set(other, read(place)), set(place, stays), set(face, goes)];
      });
      return [set(face, value), ...sort, ...(keeps ? [] : passIfAny(face))];
    };
  }
}

/** Steps that roll the dice, and give each that is left to `sink`. New variables are added to `variables`. */
export const streamDice = (dice: Dice, variables: VariableInfo[], sink: Pass, expansion: Expansion = {}): Step[] =>
  new DiceExpander(dice, variables).expand(sink, expansion);

/** The steps that a sum of dice stands for. */
export function expandSum(
  { variable, ...dice }: StepOf<"dice">,
  variables: VariableInfo[],
  expansion?: Expansion,
): Step[] {
  const { count, die, faces, modifiers, place } = dice;
  if (die === "fudge" && modifiers.length === 0) {
    const lowered = binary("sub", read(variable), binary("mul", binary("max", count, ZERO), constant(2)));
    return [{ do: "roll", variable, count, faces, place }, set(variable, lowered)];
  }
  const overflow = overflowAt(place, "{0} + {1}");
  const add: Pass = (face) => [set(variable, binary("add", read(variable), face, overflow))];
  return [set(variable, ZERO), ...streamDice(dice, variables, add, expansion)];
}
