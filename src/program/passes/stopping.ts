import { LIMITS, MOST } from "../../language/limits.js";
import { binary, ONE, pick, read, set, ZERO } from "../build.js";
import { LIVES, type Program, type Range, type Step, type Value, type Variable } from "../program.js";
import { assigns, bodiesOf, eachStep, rewrite, stepsOf, substitute, writesOf } from "../walk.js";
import { analyse, LIFETIME, type LoopRanges, type Premises, RangeAnalysis } from "./analyse.js";
import type { Path } from "./range-env.js";
import { membersOf, Slicer } from "./slice.js";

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
const MOST_CASES = 400;
/** Steps that may be visited for one loop, and for a whole program. */
const FUEL = { loop: 60_000, program: 300_000 };
/** Variables that are tried as x. */
const MOST_MEASURES = 8;

interface Band {
  range: Range;
  chance: number;
}

/** The bands of a roll of fixed dice: each total if they are few, and otherwise bands that double in width from each end. */
function bandsOf(step: Step): Band[] | undefined {
  if (step.do !== "roll" || step.count.op !== "const" || step.faces.op !== "const") return undefined;
  const { value: count } = step.count;
  const { value: faces } = step.faces;
  if (count < 1 || (count > 1 && count * faces > 100)) return undefined;
  if (faces > 100) {
    const steps = Array.from({ length: Math.floor(Math.log2(faces)) }, (_, power) => 2 ** power);
    const edges = [...new Set([0, ...steps, ...steps.map((size) => faces - size), faces])].toSorted((a, b) => a - b);
    return edges.slice(1).map((to, at) => ({ range: [edges[at]! + 1, to], chance: (to - edges[at]!) / faces }));
  }
  let chances = [1];
  for (let die = 0; die < count; die++) {
    const before = chances;
    chances = Array.from({ length: before.length + faces - 1 }, (_, total) =>
      before.slice(Math.max(0, total - faces + 1), total + 1).reduce((sum, chance) => sum + chance / faces, 0),
    );
  }
  return chances.map((chance, above) => ({ range: [count + above, count + above], chance }));
}

/** Rolls in an inner loop are left out, since they may be made more than once in a turn. */
const singleRolls = (steps: Step[]): Step[] =>
  steps.flatMap((step) => (step.do === "loop" ? [] : bandsOf(step) ? [step] : bodiesOf(step).flatMap(singleRolls)));

interface Case {
  rolls: Map<Step, Range>;
  chance: number;
}

/** Every combination of the bands of the first rolls, of as many as keep the cases few. */
function casesOf(rolls: Step[]): Case[] {
  let cases: Case[] = [{ rolls: new Map(), chance: 1 }];
  for (const roll of rolls) {
    const bands = bandsOf(roll)!;
    if (cases.length * bands.length > MOST_CASES) break;
    cases = cases.flatMap((one) =>
      bands.map(({ range, chance }) => ({ rolls: new Map(one.rolls).set(roll, range), chance: one.chance * chance })),
    );
  }
  return cases;
}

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

  constructor(private readonly program: Program) {}

  /** The most turns of a loop, or `Infinity` if no limit can be proved. */
  mostTurns(whole: Step[], ranges: LoopRanges, turnsOf?: Premises["turnsOf"]): number {
    const { steps, live } = new Slicer().sliceTurn(whole);
    const written = writesOf(steps);
    const measures = membersOf(live)
      .filter((variable) => written.has(variable) && ranges.entry.get(variable))
      .slice(0, MOST_MEASURES)
      .map((variable, index) => ({ variable, change: this.program.variables.length + index }));
    const single = this.prove(steps, measures, ranges, turnsOf);
    if (single < Infinity) return single + 1;
    // An exploding die is rolled at the end of one turn and tested in the next, so two turns may show what one does not.
    return 2 * this.prove([...steps, ...substitute(steps)], measures, ranges, turnsOf) + 2;
  }

  private prove(steps: Step[], measures: Measure[], { entry, head }: LoopRanges, turnsOf: Premises["turnsOf"]): number {
    const body = withChanges(steps, measures);
    const lastFuel = Math.max(0, this.fuel - FUEL.loop);
    const turn = (rolls: Case["rolls"]): Path => {
      const analysis = new RangeAnalysis({ turnsOf, rolls });
      const tail = analysis.run(body, head);
      this.fuel -= analysis.visits;
      return tail;
    };
    const anyTail = turn(new Map());
    if (!anyTail) return 1;

    const rolls = singleRolls(body);
    let best = Infinity;
    for (let first = 0; first < Math.max(1, rolls.length) && this.fuel > lastFuel; first++) {
      const goingOn = casesOf(rolls.slice(first)).flatMap(({ rolls: bands, chance }) => {
        const tail = this.fuel > lastFuel ? turn(bands) : anyTail;
        return tail ? [{ chance, tail }] : [];
      });
      best = Math.min(
        best,
        turnsFor(
          0,
          goingOn.map(({ chance }) => ({ chance, rise: 0 })),
          [0],
        ),
      );
      for (const { variable, change } of measures) {
        const [start, end] = [entry, anyTail].map((env) => env.get(variable)!) as [Range, Range];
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

/** Limits that a soul passes only with a chance below 1e-60. Pools must be expanded. */
export function stoppingTimes(program: Program, lives: number | "ever"): StoppingTimes {
  const prover = new Prover(program);
  const longest = lives === "ever" ? MOST : lives;
  const turns = new Map<number, number>();
  let analysis: RangeAnalysis | undefined;
  eachStep(stepsOf(program), (step) => {
    if (step.do !== "loop" || step.times) return;
    const ranges = (analysis ??= analyse(program, longest)).loops.get(step.id);
    turns.set(step.id, ranges ? prover.mostTurns(step.body, ranges) : 0);
  });
  const isProved = (most: number | undefined) => most !== undefined && most <= LIMITS.loopTurns;
  const turnsOf = (loop: number) => (isProved(turns.get(loop)) ? turns.get(loop) : undefined);
  const loops = { turnsOf, areLoopsProved: [...turns.values()].every(isProved) };
  if (lives !== "ever") return { ...loops, lives };

  const ranges = analyse(program, MOST, { turnsOf }).loops.get(LIFETIME);
  const life = [...program.life, set(LIVES, binary("add", read(LIVES), ONE))];
  const most = ranges ? prover.mostTurns(life, { ...ranges, entry: ranges.entry.with(LIVES, [1, 1]) }, turnsOf) : 1;
  return { ...loops, lives: most < MOST ? most : undefined };
}
