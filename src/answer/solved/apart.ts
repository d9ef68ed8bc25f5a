import { OverBudget } from "../../exact/budget.js";
import type { Chain } from "../../exact/chain.js";
import type { SolverContext } from "../../exact/propagator.js";
import { seatsApart } from "../../exact/seats-apart.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { FATE, type Variable, type VariableInfo } from "../../program/program.js";
import { groupedBy } from "../../text/lists.js";
import { type ChainGroup, groupOfPart } from "./chain-groups.js";
import { FoldedView } from "./folded-view.js";
import { chainFor, type ChainSource, sourceOf } from "./sources.js";

// Answers questions about members who cannot affect one another. Each has a chain of its own, or shares that of a peer.

/** A seat that is watched: the chain that it follows, and its own variables for those that the chain watches. */
interface SeatChain {
  chain: number;
  variables: Variable[];
}

/** Each seat that the group reads, as a group of its own. Nothing unless the members are independent. */
export function groupsApart(group: ChainGroup): ChainGroup[] | undefined {
  const { program, watched, summed, queries } = group;
  const programs = seatsApart(program, [...watched, ...summed], queries[0]!.living);
  const bySeat = groupedBy([...watched, ...summed], (variable) => program.variables[variable]!.seat);
  if (!programs || bySeat.size === 0 || bySeat.has(undefined)) return undefined;
  if (bySeat.size === 1) return [groupOfPart(group, programs[[...bySeat.keys()][0]!]!, [...watched], summed)];
  return [...bySeat]
    .toSorted(([a], [b]) => a! - b!)
    .map(([seat, variables]) => groupOfPart(group, programs[seat!]!, variables, []));
}

/** The variables of the seat that has `variable`, if the questions treat that seat as they do others. */
function columnsWith({ queries }: ChainGroup, variable: Variable): Variable[] | undefined {
  const columns = queries.map(({ symmetry }) => symmetry.peers.flat().find((item) => item.includes(variable)));
  return columns.every((one) => one !== undefined) ? columns[0] : undefined;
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
  const factors = seats.map((seat) => ({ observations: chains[seat.chain]!.observations, variables: seat.variables }));
  return sourceOf(chains, (query) => {
    const folded = new FoldedView(query, factors, context, variables);
    const snapshotOf = (snapshots: Snapshot<W>[]): Snapshot<W> => {
      // Members that each go round a cycle may keep step, so their long run is not the product of their shares.
      if (snapshots.some(({ groups }) => groups.some(({ endless }) => endless?.within.isPeriodic)))
        throw new OverBudget();
      const bySeat = seats.map(({ chain }) => snapshots[chain]!);
      return {
        groups: folded.groupsOf({ fate: 0, factors: bySeat.map(({ groups }) => groups) }),
        cut: bySeat.reduce((total, { cut }) => total + cut, 0),
      };
    };
    return { observed: folded.observed, view: folded.view, snapshotOf };
  });
}
