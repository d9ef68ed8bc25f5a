import { likeCards, withCardsMerged } from "../../exact/merge-cards.js";
import type { LoweredQuestion } from "../../lower/lowered-question.js";
import { withoutIdleFaults } from "../../program/passes/bound.js";
import { liveSet, slice } from "../../program/passes/slice.js";
import { FATE, type Program } from "../../program/program.js";
import { stepsOf } from "../../program/walk.js";
import { groupedBy } from "../../text/lists.js";
import { watchedBy } from "./chain-groups.js";

/** The questions, grouped by the kinds of card that they can tell apart, each group with decks of only those kinds. */
export function byCardsToldApart(
  program: Program,
  queries: LoweredQuestion[],
  lives: number | "ever",
): { program: Program; queries: LoweredQuestion[] }[] {
  if (!program.variables.some(({ stock }) => stock)) return [{ program, queries }];
  const plain = withoutIdleFaults(program, lives);
  const alike = queries.map((query) => {
    const sliced = slice(plain, liveSet([FATE, ...watchedBy(query)])).program;
    return { query, like: likeCards([...stepsOf(sliced), ...query.view], program.variables) };
  });
  return [...groupedBy(alike, ({ like }) => [...like.values()].join()).values()].map((some) => ({
    program: withCardsMerged(program, some[0]!.like),
    queries: some.map(({ query }) => query),
  }));
}
