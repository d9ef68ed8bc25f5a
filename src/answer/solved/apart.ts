import { OverBudget } from "../../exact/budget.js";
import { Chain } from "../../exact/chain.js";
import { COSTS } from "../../exact/costs.js";
import type { SolverContext } from "../../exact/propagator.js";
import { seatsApart } from "../../exact/seats-apart.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { NO_SYMMETRY } from "../../exact/symmetry.js";
import { addAt } from "../../exact/weights.js";
import type { LoweredQuestion } from "../../lower/lowered-question.js";
import { Interpreter } from "../../program/interpret.js";
import { assignedOnce, hoist } from "../../program/passes/hoist.js";
import { FATE, type Program, type Step, type Variable, type VariableInfo } from "../../program/program.js";
import { Tuples } from "../../program/tuples.js";
import { readsOf, sizeOf, writesOf } from "../../program/walk.js";
import { groupedBy } from "../../text/lists.js";
import type { ChainGroup } from "./chain-groups.js";
import { chainFor, type ChainSource, type Observations, type Reading } from "./sources.js";

// Answers questions about members who cannot affect one another. Each has a chain of its own, or shares that of a peer. A
// question's view is folded over the seats as a pool's is over its faces, so `members(alive)` comes out as a binomial.

/** A seat that is watched: the chain that it follows, and its own variables for those that the chain watches. */
interface SeatChain {
  chain: number;
  variables: Variable[];
}

/** The same group, for one seat alone. */
const groupOfSeat = (group: ChainGroup, program: Program, watched: Variable[], summed: Variable[]): ChainGroup => ({
  ...group,
  program,
  sliced: undefined,
  watched: new Set(watched),
  summed,
  symmetry: NO_SYMMETRY,
});

/** Each seat that the group reads, as a group of its own. Nothing unless the members are independent. */
export function groupsApart(group: ChainGroup): ChainGroup[] | undefined {
  const { program, watched, summed, queries } = group;
  const programs = seatsApart(program, [...watched, ...summed], queries[0]!.living);
  const bySeat = groupedBy([...watched, ...summed], (variable) => program.variables[variable]!.seat);
  if (!programs || bySeat.size === 0 || bySeat.has(undefined)) return undefined;
  if (bySeat.size === 1) return [groupOfSeat(group, programs[[...bySeat.keys()][0]!]!, [...watched], summed)];
  return [...bySeat]
    .toSorted(([a], [b]) => a! - b!)
    .map(([seat, variables]) => groupOfSeat(group, programs[seat!]!, variables, []));
}

/** The variables of the seat that has `variable`, if the questions treat that seat as they do others. */
function columnsWith({ queries }: ChainGroup, variable: Variable): Variable[] | undefined {
  const columns = queries.map(({ symmetry }) => symmetry.peers.flat().find((item) => item.includes(variable)));
  return columns.every((one) => one !== undefined) ? columns[0] : undefined;
}

class FoldedView<W> implements Reading<W> {
  readonly observed: Observations<W>;
  readonly view: Step[];
  private readonly before: Step[];
  /** For each seat: what is worked out once its variables are known, and what is then still needed. */
  private readonly stages: { steps: Step[]; live: Variable[] }[];
  private readonly interpreter: Interpreter;

  constructor(
    private readonly query: LoweredQuestion,
    private readonly seats: SeatChain[],
    private readonly chains: Chain<W>[],
    variables: VariableInfo[],
  ) {
    const known = seats.map((seat) => seat.variables.filter((variable) => variable !== FATE));
    const { before, stages, rest } = hoist(query.view, known, assignedOnce(query.view, variables), variables);
    const assigned = [...writesOf(before)];
    this.before = before;
    this.view = rest;
    this.stages = stages.map((steps, stage) => {
      const needed = readsOf([...stages.slice(stage + 1).flat(), ...rest]);
      assigned.push(...known[stage]!, ...writesOf(steps));
      return { steps, live: assigned.filter((variable) => needed.has(variable)) };
    });
    const watched = this.stages.at(-1)!.live;
    this.observed = { observations: new Tuples(watched.length), watched, summed: [], context: chains[0]!.context };
    this.interpreter = new Interpreter({ variables, setup: [], life: [], after: [] }, { roll: () => 0 });
  }

  snapshotOf = (snapshots: Snapshot<W>[]): Snapshot<W> => {
    const { interpreter, query } = this;
    const { frame } = interpreter;
    const { weights, budget } = this.observed.context;
    // Members that each go round a cycle may keep step, so their long run is not the product of their shares.
    if (snapshots.some(({ groups }) => groups.some(({ endless }) => endless?.within.isPeriodic)))
      throw new OverBudget();
    interpreter.run(this.before);
    let live = [...writesOf(this.before)];
    let tuples = new Tuples(live.length);
    let chances: W[] = [];
    chances[tuples.add(frame, live)] = weights.one;
    this.seats.forEach(({ chain, variables }, at) => {
      const stage = this.stages[at]!;
      const { groups } = snapshots[chain]!;
      const passing = variables.filter((variable) => query.passing.includes(variable));
      const next = at === this.seats.length - 1 ? this.observed.observations : new Tuples(stage.live.length);
      const nextChances: W[] = [];
      budget.spend(tuples.size * groups.length * (COSTS.foldedSeat + COSTS.step * sizeOf(stage.steps)));
      chances.forEach((chance, tuple) => {
        for (const group of groups) {
          tuples.copyTo(tuple, frame, live);
          this.chains[chain]!.observations.copyTo(group.observation, frame, variables);
          if (group.endedEarlier) for (const variable of passing) frame[variable] = 0;
          interpreter.run(stage.steps);
          addAt(weights, nextChances, next.add(frame, stage.live), weights.times(chance, group.chance));
        }
      });
      ({ live } = stage);
      tuples = next;
      chances = nextChances;
    });
    return {
      groups: chances.flatMap((chance, observation) => [{ chance, observation, sums: [], endedEarlier: false }]),
      cut: this.seats.reduce((cut, { chain }) => cut + snapshots[chain]!.cut, 0),
    };
  };
}

/** `variables` are added to by each reading. */
export function sourceApart<W>(
  groups: ChainGroup[],
  context: SolverContext<W>,
  variables: VariableInfo[],
): ChainSource<W> {
  const chains: Chain<W>[] = [];
  const peers = new Map<string, { chain: number; columns: Variable[] }>();
  const seats = groups.map((group): SeatChain => {
    const columns = columnsWith(group, [...group.watched][0]!);
    const places = columns && [...group.watched].map((variable) => columns.indexOf(variable)).toSorted((a, b) => a - b);
    const key = places && !places.includes(-1) ? `${columns.length} ${places.join()}` : undefined;
    const peer = key === undefined ? undefined : peers.get(key);
    if (peer) {
      const own = (variable: Variable) => (variable === FATE ? FATE : columns![peer.columns.indexOf(variable)]!);
      return { chain: peer.chain, variables: chains[peer.chain]!.watched.map(own) };
    }
    const chain = chains.push(chainFor(group, context)) - 1;
    if (key !== undefined) peers.set(key, { chain, columns: columns! });
    return { chain, variables: chains[chain]!.watched };
  });
  return { chains, readingFor: (query) => new FoldedView(query, seats, chains, variables) };
}
