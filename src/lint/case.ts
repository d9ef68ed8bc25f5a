import { DEFAULTS, type DiceOptions } from "../answer/options.js";
import { Budget, unlessTooBig } from "../exact/budget.js";
import { Chain, ENDED } from "../exact/chain.js";
import { BUDGETS } from "../exact/costs.js";
import { contextFor } from "../exact/propagator.js";
import { seatsApart } from "../exact/seats-apart.js";
import { type SlicedProgram, sliceFor, withCountersCapped } from "../exact/sliced-program.js";
import { DOUBLES, type Weights } from "../exact/weights.js";
import { BardoError } from "../language/diagnostic.js";
import { livingOf } from "../lower/symbols.js";
import type { Played } from "../play/played.js";
import { count, ONE, read } from "../program/build.js";
import type { RollError } from "../program/evaluate.js";
import { bound } from "../program/passes/bound.js";
import type { Bounded, Fault, Program, Variable } from "../program/program.js";
import { compileKernel } from "../simulate/kernel/compile.js";
import type { Plan } from "../simulate/plan.js";
import { Run } from "../simulate/run.js";
import { upTo } from "../text/lists.js";

/** The solver's budget for each search, and the states followed for a remark. The rules as they are get the most. */
export const EFFORT = {
  first: { work: BUDGETS.lint, states: 2_000 },
  other: { work: BUDGETS.lintPerSetting, states: 130 },
};
/** How souls are sampled where nothing can be proved. */
export const SAMPLE = { souls: 200_000, lives: 50 };

/** The rules under one variant or setting, ready to be searched. */
export class LintCase {
  readonly program: Program<Bounded>;
  /** The errors met so far. Error i ends a soul with the fate -(i + 1). */
  readonly errors: RollError[] = [];

  constructor(
    readonly name: string,
    readonly lowered: Played,
    readonly effort: { work: number; states: number },
  ) {
    this.program = bound(lowered.program, "ever");
  }

  slice(watched: Variable[]): SlicedProgram {
    return sliceFor(this.program, watched);
  }

  /** The first member's rules, if `watched` is that member's, and the members are alike and cannot affect one another. */
  memberAlone(watched: Variable[], program: Program = this.program): Program | undefined {
    const { party } = this.lowered.symbols;
    const living = party?.isAlike ? livingOf(party) : [];
    const isFirsts = watched.every((variable) => program.variables[variable]!.seat === 0);
    return isFirsts ? seatsApart(program, watched, living)?.[0] : undefined;
  }

  /** As `slice`, but with fewer states for a party: one member stands for all if it can, and members' counters are capped. */
  smallSlice(watched: Variable[]): SlicedProgram {
    if (!this.lowered.symbols.party) return this.slice(watched);
    const sliced = sliceFor(this.memberAlone(watched) ?? this.program, watched);
    const shared = sliced.carried.filter((variable) => this.program.variables[variable]!.seat === undefined);
    return withCountersCapped(sliced, [count(0, ONE, [...watched, ...shared].map(read))]);
  }

  chain<W = number>(
    sliced: SlicedProgram,
    watched: Variable[],
    summed: Variable[] = [],
    weights = DOUBLES as Weights<unknown> as Weights<W>,
  ): Chain<W> {
    const fateOfFault = (error: RollError) => {
      const known = this.errors.findIndex(({ fault }) => keyOfFault(fault) === keyOfFault(error.fault));
      return -(known < 0 ? this.errors.push(error) : known + 1);
    };
    return new Chain(sliced, watched, summed, contextFor(weights, new Budget(this.effort.work), fateOfFault));
  }
}

/** Rolls `souls`. An error in the rules cuts the run short, and is given beside what was counted before it. */
export async function rollSample(
  plan: Plan,
  souls: number,
  options: DiceOptions,
): Promise<{ run: Run; error?: BardoError }> {
  const run = new Run(compileKernel(plan), options.seed ?? DEFAULTS.seed);
  try {
    await run.extendTo(souls, options);
    return { run };
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    return { run, error };
  }
}

/** The same fault, whatever the values and wherever its table is written out. */
const keyOfFault = ({ message, place }: Fault): string => `${place.file}:${place.line}:${place.column}:${message}`;

/** Explores as much of a chain as the budget allows. Gives whether that was all of it. */
export function exploreAll<W>(chain: Chain<W>, most = Infinity): boolean {
  const explore = () => {
    chain.start();
    for (let state = 0; state < Math.min(most, chain.size); state++) chain.next(state);
    return chain.size <= most;
  };
  return unlessTooBig(explore) ?? false;
}

/** Whether any roll in an explored chain was cut short. */
export const isCut = <W>(chain: Chain<W>): boolean =>
  chain.start().cut > 0 || upTo(chain.size).some((state) => chain.isExplored(state) && chain.next(state).cut > 0);

export const nextStates = <W>(chain: Chain<W>, state: number): number[] =>
  chain.isExplored(state)
    ? Array.from(chain.next(state).outcomes, (outcome) => chain.stateOf[outcome]!).filter((next) => next !== ENDED)
    : [];

/** A watched variable's value in an observation. */
export const valueIn = <W>(chain: Chain<W>, observation: number, variable: Variable): number =>
  chain.observations.get(observation)[chain.watched.indexOf(variable)]!;
