import { OverBudget } from "../../exact/budget.js";
import { Distribution } from "../../exact/distribution.js";
import { type Parts, partsOf } from "../../exact/parts.js";
import type { SolverContext } from "../../exact/propagator.js";
import { Race } from "../../exact/race.js";
import { groupsOf, type Snapshot } from "../../exact/snapshot.js";
import { LIMITS, MOST } from "../../language/limits.js";
import { isEver, lastLife, type LoweredQuestion } from "../../lower/lowered-question.js";
import { withoutIdleFaults } from "../../program/passes/bound.js";
import { liveSet, slice } from "../../program/passes/slice.js";
import { FATE, type Program, type Step, type VariableInfo } from "../../program/program.js";
import { bodiesOf } from "../../program/walk.js";
import { type ChainGroup, groupOfPart } from "./chain-groups.js";
import { FoldedView } from "./folded-view.js";
import { chainFor, type ChainSource, horizonsOf, toleranceFor } from "./sources.js";

// Answers questions about one soul whose states cannot affect each other, with a chain for each part of the rules.

export function partsFor({ program, watched, summed, tracked }: ChainGroup): Parts | undefined {
  const read = [...watched, ...summed];
  return tracked.length < 2 ? undefined : partsOf(slice(program, liveSet([FATE, ...read])).program, read, tracked);
}

/** The question, less the overflows that cannot happen, since a sum that may overflow cannot be folded. */
function withoutIdleOverflows(program: Program, query: LoweredQuestion): LoweredQuestion {
  const view: Step = { do: "block", label: program.variables.length, body: query.view };
  const viewed = { ...program, setup: [...program.setup, view], after: [...program.after, view] };
  const { after } = withoutIdleFaults(viewed, isEver(query) ? MOST : Math.max(1, lastLife([query])));
  return { ...query, view: bodiesOf(after.at(-1)!)[0]! };
}

/** Gives the share of souls that is unaccounted for, as `liveOut` does. */
function liveUntil<W>(race: Race<W>, horizon: number | "ever", tolerance: number): number {
  while (race.lives !== horizon && race.chanceOf(race.alive()) > tolerance) {
    // Souls that last so long may never end, and following them life by life cannot tell.
    if (race.lives === LIMITS.lives) throw new OverBudget();
    race.live();
  }
  return race.cut + (horizon === "ever" ? race.chanceOf(race.alive()) : 0);
}

/** `variables` must be the parts' own, and are added to by each reading. `byDoubling` is for the long run, in doubles. */
export function sourceInParts<W>(
  group: ChainGroup,
  parts: Parts,
  context: SolverContext<W>,
  variables: VariableInfo[],
  byDoubling: boolean,
): ChainSource<W> {
  const chains = parts.parts.map(({ program, watched }) =>
    chainFor({ ...groupOfPart(group, program, [...watched, parts.endedAt], []), isOnce: false }, context),
  );
  const factors = chains.map(({ observations, watched }) => ({ observations, variables: watched }));
  let race: Race<W>;
  /** The horizon that the race has come to. It stops early if every soul has ended. */
  let reached: number | "ever";
  let cut: number;

  return {
    chains,
    *snapshots(queries) {
      race = new Race(chains, parts);
      const tolerance = isEver(queries[0]!) ? toleranceFor(queries) : 0;
      for (reached of isEver(queries[0]!) ? ["ever" as const] : horizonsOf(queries)) {
        cut = byDoubling ? race.liveOut() : liveUntil(race, reached, tolerance);
        yield [reached, []];
      }
    },
    readingFor(query) {
      const folded = new FoldedView(withoutIdleOverflows(group.program, query), factors, context, variables);
      const ended = new Distribution(context.weights, 0);
      let taken = 0;
      const snapshotOf = (): Snapshot<W> => {
        const { endings } = race;
        for (; taken < endings.length && endings[taken]!.life !== reached; taken++)
          for (const one of endings[taken]!.products.flatMap((product) => folded.groupsOf(product, true)))
            ended.add(one.observation, one);
        if (reached === "ever") return { groups: groupsOf(ended, false), cut };
        const present = [race.alive(), ...(endings[taken]?.products ?? [])];
        return { groups: [...present.flatMap((product) => folded.groupsOf(product)), ...groupsOf(ended, false)], cut };
      };
      return { observed: folded.observed, view: folded.view, snapshotOf };
    },
  };
}
