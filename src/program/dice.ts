import { type Place, textAt } from "../language/diagnostic.js";
import { LIMITS, MOST } from "../language/limits.js";
import type { Die, Modifier } from "../language/syntax.js";
import { grouped } from "../text/numbers.js";
import { binary, constant, numberIn, ONE, pick, read, set, when, ZERO } from "./build.js";
import {
  addVariable,
  type Fault,
  type Program,
  type Range,
  type Step,
  type StepOf,
  type Value,
  type Variable,
  type VariableInfo,
} from "./program.js";
import { mapProgram, rewrite, sizeOf } from "./walk.js";

// The meaning of every dice form, as steps over plain dice. Each engine runs these steps.

export type Pool = Omit<StepOf<"pool">, "do">;
export type Keep = Modifier<number> & { kind: "kh" | "kl" | "dh" | "dl" };
type Matching = Modifier<number> & { kind: "ro" | "rr" | "cs" };
/** Passes one die on to the later modifiers. */
type Pass = (die: Value) => Step[];

/** Below every face: a place where no die has been set aside yet. */
const EMPTY = constant(-2);
const DIGITS = { d66: 2, d666: 3 };

export const isKeep = (modifier: Modifier<number>): modifier is Keep =>
  ["kh", "kl", "dh", "dl"].includes(modifier.kind);
export const explodes = ({ kind }: Modifier<number>): boolean => kind === "!" || kind === "!!";

/** What the die shows on its `side`, counting sides from 1 in rising order. */
function faceOn(die: Die, side: Value): Value {
  if (die === "plain") return side;
  if (die === "fudge") return binary("sub", side, constant(2));
  let face = ZERO;
  for (let digit = 0; digit < DIGITS[die]; digit++) {
    const pips = binary("mod", binary("div", binary("sub", side, ONE), constant(6 ** digit)), constant(6));
    face = binary("add", face, binary("mul", binary("add", pips, ONE), constant(10 ** digit)));
  }
  return face;
}

const faceNumber = (die: Die, side: number): number => numberIn(faceOn(die, constant(side)))!;

function matches({ test, amount }: Matching, face: Value): Value {
  if (test === ">=") return binary("le", constant(amount), face);
  return binary(test === "=" ? "eq" : "le", face, constant(amount));
}

/** The sides that `modifier` matches are a run: `skipped` sides, starting at `first`. */
export function matchingSides(modifier: Matching, die: Die, faces: Value): { first: number; skipped: Value } {
  const sidesUpTo = (face: number) => {
    if (die === "plain" || faces.op !== "const") return Math.max(0, face);
    return Array.from({ length: faces.value }, (_, side) => faceNumber(die, side + 1)).filter((one) => one <= face)
      .length;
  };
  const before = modifier.test === "<=" ? 0 : sidesUpTo(modifier.amount - 1);
  const last = modifier.test === ">=" ? faces : binary("min", faces, constant(sidesUpTo(modifier.amount)));
  return { first: before + 1, skipped: binary("max", ZERO, binary("sub", last, constant(before))) };
}

/** What a keep or a drop leaves of `size` dice: those ranked `from` up to `to`, counting from 0 at the highest. */
export function keptRanks({ kind, amount }: Keep, size: number): { from: number; to: number } {
  const named = Math.min(amount, size);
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

function keptCount(keep: Keep, size: number): number {
  const { from, to } = keptRanks(keep, size);
  return to - from;
}

/** Keeping the highest 3 of 4 is dropping the lowest 1. Picks the wording that sets fewer dice aside. */
export function simplestModifiers({ count, modifiers }: Pick<Pool, "count" | "modifiers">): Modifier<number>[] {
  let size = count.op === "const" ? Math.max(0, count.value) : undefined;
  return modifiers.map((modifier) => {
    if (modifier.kind === "!") size = undefined;
    if (size === undefined || !isKeep(modifier)) return modifier;
    const amount = Math.min(modifier.amount, size);
    const rest = size - amount;
    size = keptCount(modifier, size);
    const opposite = ({ kh: "dl", kl: "dh", dh: "kl", dl: "kh" } as const)[modifier.kind];
    return rest < amount ? { kind: opposite, amount: rest } : { kind: modifier.kind, amount };
  });
}

export function poolRange(pool: Pick<Pool, "die" | "modifiers">, count: Range, faces: Range): Range {
  let [fewest, most] = [Math.max(0, count[0]), Math.max(0, count[1])];
  let [low, high] = [faceNumber(pool.die, 1), faceNumber(pool.die, Math.max(1, faces[1]))];
  for (const modifier of pool.modifiers) {
    if (modifier.kind === "!") most *= LIMITS.loopTurns;
    else if (modifier.kind === "!!") high *= LIMITS.loopTurns;
    else if (modifier.kind === "cs") [low, high] = [0, 1];
    else if (isKeep(modifier)) {
      fewest = keptCount(modifier, fewest);
      most = keptCount(modifier, most);
    }
  }
  return [Math.min(low * fewest, low * most), Math.min(MOST, high * most)];
}

export const overflowAt = (place: Place, sign: string): Fault => ({
  place,
  message: `\`${textAt(place)}\` overflows: ${sign} is beyond ±${grouped(MOST)}.`,
  hint: "Cap the number with `min` or `clamp`.",
});

/** Dice stream through the modifiers one at a time, so that a pool of any size needs few variables. */
class PoolExpander {
  private readonly overflow: Fault;
  private readonly endless: Fault;
  private readonly opening: Step[] = [];
  private readonly closing: (() => Step[])[] = [];

  constructor(
    private readonly pool: Pool,
    private readonly variables: VariableInfo[],
  ) {
    this.overflow = overflowAt(pool.place, "{0} + {1}");
    this.endless = {
      place: pool.place,
      message: `\`${textAt(pool.place)}\` is still rolling after ${grouped(LIMITS.loopTurns)} dice.`,
    };
  }

  expand(): Step[] {
    const { variable, count, die, faces, modifiers } = this.pool;
    if (die === "fudge" && modifiers.length === 0) {
      const lowered = binary("sub", read(variable), binary("mul", binary("max", count, ZERO), constant(2)));
      return [{ do: "roll", variable, count, faces, place: this.pool.place }, set(variable, lowered)];
    }
    let pass: Pass = (face) => [set(variable, binary("add", read(variable), face, this.overflow))];
    for (const modifier of simplestModifiers(this.pool).toReversed()) pass = this.apply(modifier, pass);
    const rolls = this.repeat(count, () => {
      const face = this.fresh();
      return [...this.roll(face), ...pass(read(face))];
    });
    const closing = this.closing.toReversed().flatMap((close) => close());
    return [set(variable, ZERO), ...this.opening, ...rolls, ...closing];
  }

  private fresh(): Variable {
    return addVariable(this.variables, `die${this.variables.length}`);
  }

  private roll(face: Variable, sides = this.pool.faces, adjust: Step[] = []): Step[] {
    const shown = this.pool.die === "plain" ? [] : [set(face, faceOn(this.pool.die, read(face)))];
    return [{ do: "roll", variable: face, count: ONE, faces: sides, place: this.pool.place }, ...adjust, ...shown];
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
    const stop = when(binary("ne", read(face), faceOn(this.pool.die, this.pool.faces)), [{ do: "leave", label }]);
    const body = [...each, ...stop, ...this.roll(face)];
    return { do: "block", label, body: [{ do: "loop", id: label, times: undefined, body, fault: this.endless }] };
  }

  private apply(modifier: Modifier<number>, pass: Pass): Pass {
    if (isKeep(modifier)) return this.setAside(modifier, pass);
    return (value) => {
      const face = this.fresh();
      return [set(face, value), ...this.change(modifier, face, pass)];
    };
  }

  private change(modifier: Exclude<Modifier<number>, Keep>, face: Variable, pass: Pass): Step[] {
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
        const { first, skipped } = matchingSides(modifier, this.pool.die, this.pool.faces);
        const skip = set(
          face,
          binary("add", read(face), pick(binary("lt", read(face), constant(Math.min(first, MOST))), ZERO, skipped)),
        );
        const again = this.roll(face, binary("sub", this.pool.faces, skipped), [skip]);
        return [...when(matches(modifier, read(face)), again), ...pass(read(face))];
      }
      case "cs":
        return pass(matches(modifier, read(face)));
    }
  }

  /** Holds the highest or lowest dice so far, in order. A drop passes on the others; a keep, at the end, those held. */
  private setAside({ kind, amount }: Keep, pass: Pass): Pass {
    const held = Array.from({ length: amount }, () => this.fresh());
    const passIfAny = (face: Variable) => when(binary("ne", read(face), EMPTY), pass(read(face)));
    const keeps = kind.startsWith("k");
    this.opening.push(...held.map((place) => set(place, EMPTY)));
    if (keeps && amount > 0) {
      const shift = () => held.map((place, index) => set(place, index + 1 < amount ? read(held[index + 1]!) : EMPTY));
      this.closing.push(() => this.repeat(constant(amount), () => [...passIfAny(held[0]!), ...shift()]));
    }
    return (value) => {
      const [face, other] = [this.fresh(), this.fresh()];
      const sort = held.flatMap((place) => {
        const higher = binary("max", read(other), read(face));
        const lower = binary("min", read(other), read(face));
        const isFree = () => binary("eq", read(other), EMPTY);
        const [stays, goes] = kind.endsWith("h")
          ? [higher, lower]
          : [pick(isFree(), read(face), lower), pick(isFree(), EMPTY, higher)];
        return [set(other, read(place)), set(place, stays), set(face, goes)];
      });
      return [set(face, value), ...sort, ...(keeps ? [] : passIfAny(face))];
    };
  }
}

/** The steps that a pool stands for. New variables are added to `variables`. */
export const expandPool = (pool: Pool, variables: VariableInfo[]): Step[] => new PoolExpander(pool, variables).expand();

/** The program with only plain dice in it. */
export function expandPools(program: Program): Program {
  const variables = [...program.variables];
  const expand = (step: Step) => (step.do === "pool" ? expandPool(step, variables) : [step]);
  return { ...mapProgram(program, (steps) => rewrite(steps, expand)), variables };
}
