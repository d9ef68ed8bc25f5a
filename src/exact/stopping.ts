import { LIMITS, MOST } from "../language/limits.js";
import { binary, ONE, pick, read, set, ZERO } from "../program/build.js";
import { expandDice } from "../program/expand.js";
import { analyse, LIFETIME, type LoopRanges, type Premises, RangeAnalysis } from "../program/passes/analyse.js";
import type { Path } from "../program/passes/range-env.js";
import { withoutLimits } from "../program/passes/ranges.js";
import { membersOf, Slicer } from "../program/passes/slice.js";
import { LIVES, type Program, type Step, type Value, type Variable, type VariableInfo } from "../program/program.js";
import { assigns, eachStep, readsOf, rewrite, somePart, stepsOf, substitute, writesOf } from "../program/walk.js";
import { turnsAmongFew } from "./few-states.js";
import { casesOf, coarsened, type RollCase, singleRolls } from "./roll-cases.js";

// Proves how soon a loop stops, or a soul ends, by an exponential supermartingale (as in Chatterjee, Fu, Novotný and
// Hasheminezhad, "Algorithmic analysis of qualitative and quantitative termination problems for affine probabilistic
// programs"). The dice of one turn are split into cases, and ranges tell for each case whether the turn surely stops and
// how far some variable x can rise. If x cannot fall more than `room` without stopping, then for any θ ≥ 0
//
//     P(still going after t turns) ≤ e^(θ room) ρ^t,  where ρ = Σ P(case) e^(θ rise) over the cases that may go on.
//
// An exploding d6 has ρ = 1/6 at θ = 0. `while n > 0: n -= 1` has ρ = e^-θ, which for a large θ leaves n turns.

/** The chance that is left of going on past a proved limit: e^-138, or 1e-60. No count of turns or souls makes it matter. */
const LOG_DOUBT = 138;
const TILTS = Array.from({ length: 27 }, (_, index) => 2 ** (index - 20));
/** Steps that may be visited for one loop, and for a whole program. */
const FUEL = { loop: 60_000, program: 300_000 };
/** Variables that are tried as x. */
const MOST_MEASURES = 8;
const MOST_SPLITS = 2;

/** `value - variable`, in a form in which the variable cancels where it can. */
function changeIn(value: Value, variable: Variable): Value {
  const mentions = (part: Value): boolean =>
    part.op === "read" ? part.variable === variable : part.op !== "const" && (mentions(part.a) || mentions(part.b));
  const of = (part: Value) => changeIn(part, variable);
  if (value.op === "read" && value.variable === variable) return ZERO;
  if (value.op === "pick") return pick(value.test, of(value.a), of(value.b));
  if (value.op === "min" || value.op === "max") return binary(value.op, of(value.a), of(value.b));
  if ((value.op === "add" || value.op === "sub") && mentions(value.a)) return binary(value.op, of(value.a), value.b);
  if (value.op === "add" && mentions(value.b)) return binary("add", value.a, of(value.b));
  return binary("sub", value, read(variable));
}

/** A variable, and the extra one that adds up how it changes in a turn. */
interface Measure {
  variable: Variable;
  change: Variable;
}

/** The variables in the tests that lead straight out, which are the likeliest measures. */
function testedOnWaysOut(steps: Step[]): Set<Variable> {
  const ways: Step[] = [];
  const isWayOut = (last: Step | undefined) => last?.do === "leave" || last?.do === "end";
  eachStep(steps, (step) => step.do === "if" && isWayOut(step.yes.at(-1)) && ways.push({ ...step, yes: [], no: [] }));
  return readsOf(ways);
}

function withChanges(body: Step[], measures: Measure[]): Step[] {
  const counting = rewrite(body, (step) => {
    const measure = assigns(step) && measures.find(({ variable }) => variable === step.variable);
    if (!measure) return [step];
    const { variable, change } = measure;
    const add = (amount: Value, op: "add" | "sub" = "add") => set(change, binary(op, read(change), amount));
    return step.do === "set"
      ? [add(changeIn(step.value, variable)), step]
      : [add(read(variable), "sub"), step, add(read(variable))];
  });
  return [...measures.map(({ change }) => set(change, ZERO)), ...counting];
}

/**
 * One turn and then the test that opens the next. A branch on what that test reads is followed to the end apart from its other
 * side (trace partitioning), so that `if foe > 0: health -= d6` counts in every turn after which the fight goes on.
 */
function upToNextTest(turn: Step[]): Step[] {
  const opening = turn.find((step) => step.do !== "set" || step.value.op !== "const");
  if (opening?.do !== "if" || opening.no.length > 0 || opening.yes[0]?.do !== "leave") return turn;
  const tested = readsOf([opening]);
  const isOnTested = (test: Value) => somePart(test, (part) => part.op === "read" && tested.has(part.variable));
  let splits = 0;
  return turn.reduceRight(
    (rest: Step[], step) =>
      step.do === "if" && step !== opening && isOnTested(step.test) && splits++ < MOST_SPLITS
        ? [{ ...step, yes: [...step.yes, ...rest], no: [...step.no, ...rest] }]
        : [step, ...rest],
    [opening],
  );
}

/** The turns after which e^(θ room) ρ^t is below the doubt allowed, for the best θ. */
function turnsFor(room: number, cases: { chance: number; rise: number }[], tilts: number[]): number {
  const highest = Math.max(...cases.map(({ rise }) => rise));
  const turnsAt = (tilt: number) => {
    const scaled = cases.reduce((sum, { chance, rise }) => sum + chance * Math.exp(tilt * (rise - highest)), 0);
    // The margin covers rounding, which could otherwise pass for a slow drift.
    const logRate = Math.log(scaled) + tilt * highest + 1e-12;
    return logRate < 0 ? Math.ceil((LOG_DOUBT + tilt * room) / -logRate) : Infinity;
  };
  return cases.length === 0 ? 1 : Math.min(...tilts.map(turnsAt));
}

class Prover {
  private fuel = FUEL.program;

  constructor(private readonly variables: readonly VariableInfo[]) {}

  /** The most turns of a loop, or `Infinity` if no limit can be proved. */
  mostTurns(whole: Step[], ranges: LoopRanges, turnsOf?: Premises["turnsOf"]): number {
    const { steps, live } = new Slicer().sliceTurn(whole);
    const listed = turnsAmongFew(steps, membersOf(live), ranges.head, this.variables, LOG_DOUBT);
    if (listed < LIMITS.loopTurns) return listed + 1;
    const written = writesOf(steps);
    const tested = testedOnWaysOut(steps);
    const measures = membersOf(live)
      .filter((variable) => written.has(variable) && ranges.entry.get(variable))
      .toSorted((a, b) => Number(tested.has(b)) - Number(tested.has(a)))
      .slice(0, MOST_MEASURES)
      .map((variable, index) => ({ variable, change: this.variables.length + index }));
    const single = this.prove(steps, measures, ranges, turnsOf);
    if (single < Infinity) return single + 2;
    // An exploding die is rolled at the end of one turn and tested in the next, so two turns may show what one does not.
    return 2 * this.prove([...steps, ...substitute(steps)], measures, ranges, turnsOf) + 3;
  }

  private prove(steps: Step[], measures: Measure[], { entry, head }: LoopRanges, turnsOf: Premises["turnsOf"]): number {
    const counting = withChanges(steps, measures);
    const body = upToNextTest(counting);
    const lastFuel = Math.max(0, this.fuel - FUEL.loop);
    const turn = (rolls: RollCase["rolls"]): Path => {
      const analysis = new RangeAnalysis({ turnsOf, rolls });
      const tail = analysis.run(body, head);
      this.fuel -= analysis.visits;
      return tail;
    };
    const anyTail = turn(new Map());
    if (!anyTail) return 1;

    const rolls = singleRolls(counting);
    const splits = [rolls, rolls.map(coarsened)].flatMap((all) =>
      Array.from({ length: Math.max(1, all.length) }, (_, first) => all.slice(first)),
    );
    let best = Infinity;
    for (const [index, split] of splits.entries()) {
      const isCoarse = index >= splits.length / 2;
      if (this.fuel <= lastFuel || (isCoarse && best < Infinity)) break;
      const goingOn = casesOf(split).flatMap(({ rolls: bands, chance }) => {
        const tail = this.fuel > lastFuel ? turn(bands) : anyTail;
        return tail ? [{ chance, tail }] : [];
      });
      const level = goingOn.map(({ chance }) => ({ chance, rise: 0 }));
      best = Math.min(best, turnsFor(0, level, [0]));
      for (const { variable, change } of measures) {
        const start = entry.get(variable)!;
        // To overflow is not to stop.
        const end = withoutLimits(anyTail.get(variable)!);
        const falling = goingOn.map(({ chance, tail }) => ({ chance, rise: tail.get(change)![1] }));
        const rising = goingOn.map(({ chance, tail }) => ({ chance, rise: -tail.get(change)![0] }));
        best = Math.min(
          best,
          turnsFor(Math.max(0, start[1] - end[0]), falling, TILTS),
          turnsFor(Math.max(0, end[1] - start[0]), rising, TILTS),
        );
      }
    }
    return best;
  }
}

export interface StoppingTimes {
  /** For each loop without a count, by its id: the most turns, if that is proved. */
  turnsOf: (loop: number) => number | undefined;
  /** Whether every such loop has a limit. */
  areLoopsProved: boolean;
  /** The most lives that a soul lasts: those asked about, or for `ever` a proved limit. */
  lives: number | undefined;
}

/** The loops without a count, by id. */
function openLoopsOf(program: Program): Map<number, Step[]> {
  const loops = new Map<number, Step[]>();
  eachStep(stepsOf(program), (step) => step.do === "loop" && !step.times && loops.set(step.id, step.body));
  return loops;
}

/** Limits that a soul passes only with a chance below 1e-60. They also hold for `expandDice(program)`, and its loops. */
export function stoppingTimes(program: Program, lives: number | "ever"): StoppingTimes {
  const expanded = expandDice(program);
  const prover = new Prover(expanded.variables);
  // Modified dice are left whole where they can be, since they are then one roll with known odds.
  const written = openLoopsOf(program);
  const turns = new Map<number, number>();
  let analysis: RangeAnalysis | undefined;
  for (const [id, body] of openLoopsOf(expanded)) {
    const ranges = (analysis ??= analyse(expanded, lives === "ever" ? MOST : lives)).loops.get(id);
    turns.set(id, ranges ? prover.mostTurns(written.get(id) ?? body, ranges) : 0);
  }
  const isProved = (most: number | undefined) => most !== undefined && most <= LIMITS.loopTurns;
  const turnsOf = (loop: number) => (isProved(turns.get(loop)) ? turns.get(loop) : undefined);
  const loops = { turnsOf, areLoopsProved: [...turns.values()].every(isProved) };
  if (lives !== "ever") return { ...loops, lives };

  const ranges = analyse(expanded, MOST, { turnsOf }).loops.get(LIFETIME);
  const life = [...program.life, set(LIVES, binary("add", read(LIVES), ONE))];
  const most = ranges ? prover.mostTurns(life, { ...ranges, entry: ranges.entry.with(LIVES, [1, 1]) }, turnsOf) : 1;
  return { ...loops, lives: most < MOST ? most : undefined };
}
