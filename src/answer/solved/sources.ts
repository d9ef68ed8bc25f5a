import { Chain } from "../../exact/chain.js";
import { snapshotEver } from "../../exact/ever.js";
import { snapshotsAt } from "../../exact/horizon.js";
import type { SolverContext } from "../../exact/propagator.js";
import { sliceFor, withCountersCapped } from "../../exact/sliced-program.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { isEver, isMoment, type LoweredQuestion } from "../../lower/lowered-question.js";
import type { Step } from "../../program/program.js";
import type { ChainGroup } from "./chain-groups.js";

/** The tuples that a snapshot's groups are numbered by, and the variables in them. */
export type Observations<W> = Pick<Chain<W>, "observations" | "watched" | "summed" | "context">;

/** How one question reads a source. `view` is what is left of its own, for the observations. */
export interface Reading<W> {
  observed: Observations<W>;
  view: Step[];
  snapshotOf: (snapshots: Snapshot<W>[]) => Snapshot<W>;
}

/** The chains that answer a group of questions. */
export interface ChainSource<W> {
  chains: Chain<W>[];
  /** For each of the rising horizons that the questions have, how the souls of each chain stand. */
  snapshots: (
    queries: LoweredQuestion[],
    isEnough: (snapshot: Snapshot<W>) => boolean,
  ) => Iterable<[number | "ever", Snapshot<W>[]]>;
  readingFor: (query: LoweredQuestion) => Reading<W>;
}

export function chainFor<W>(group: ChainGroup, context: SolverContext<W>): Chain<W> {
  const { program, watched, summed, symmetry, isOnce, queries } = group;
  const sliced = group.sliced ?? sliceFor(program, [...watched, ...summed], isOnce);
  const capped = withCountersCapped(
    sliced,
    queries.flatMap(({ view }) => view),
  );
  const hasSymmetry = symmetry.moot.length > 0 || symmetry.peers.some((items) => items.length > 1);
  return new Chain(
    { ...capped, symmetry: hasSymmetry ? symmetry : undefined },
    [...watched],
    summed,
    context,
    !isEver(queries[0]!),
  );
}

export function singleSource<W>(group: ChainGroup, context: SolverContext<W>): ChainSource<W> {
  const chain = chainFor(group, context);
  return sourceOf([chain], ({ view }) => ({ observed: chain, view, snapshotOf: ([only]) => only! }));
}

/** What may be left unfollowed under `ever`. A cut soul could be worth 2^32 to a mean, but only 1 to a chance. */
export const toleranceFor = (queries: LoweredQuestion[]): number => (queries.some(isMoment) ? 1e-22 : 1e-15);

export const horizonsOf = (queries: LoweredQuestion[]): number[] =>
  [...new Set(queries.flatMap((query) => query.horizons as number[]))].toSorted((a, b) => a - b);

/** A source whose chains are each followed alone. */
export function sourceOf<W>(chains: Chain<W>[], readingFor: ChainSource<W>["readingFor"]): ChainSource<W> {
  return {
    chains,
    readingFor,
    *snapshots(queries, isEnough) {
      if (isEver(queries[0]!)) {
        yield ["ever", chains.map((chain) => snapshotEver(chain, toleranceFor(queries), isEnough))];
        return;
      }
      const horizons = horizonsOf(queries);
      const runs = chains.map((chain) => snapshotsAt(chain, horizons));
      for (const horizon of horizons) yield [horizon, runs.map((run) => run.next().value![1])];
    },
  };
}
