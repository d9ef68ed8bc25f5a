import { Budget, unlessTooBig } from "../../exact/budget.js";
import { BUDGETS } from "../../exact/costs.js";
import { type Culprit, sayCulprits } from "../../exact/culprits.js";
import { overflowing } from "../../exact/overflow.js";
import { contextFor } from "../../exact/propagator.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { DOUBLES, fractions, type Weights } from "../../exact/weights.js";
import { refuse } from "../../language/diagnostic.js";
import { isEver, isQuantile, lastLife, type LoweredQuestion } from "../../lower/lowered-question.js";
import { showFraction } from "../../program/fraction.js";
import type { Program, Variable } from "../../program/program.js";
import { type Finding, withCaveat } from "../answer.js";
import { type SubjectRange, subjectRanges } from "../subject-ranges.js";
import { groupsApart, sourceApart } from "./apart.js";
import { proveCertainties } from "./certainty.js";
import { type ChainGroup, chainGroupsOf, mergedMarkGroups } from "./chain-groups.js";
import { byCardsToldApart } from "./deck-groups.js";
import { SnapshotReader } from "./snapshot-reader.js";
import { singleSource, snapshotsOf } from "./sources.js";

const SHORT_FRACTION = 40;

export interface SolveOptions {
  work: number;
  /** Refuse, in place of leaving a question unanswered. */
  insist: boolean;
  /** By default, fractions are given where they are short and cheap. */
  fractions: boolean | undefined;
}

/** Exact findings, by horizon, for the queries that can be solved within the budget. */
export function solve(
  program: Program,
  queries: LoweredQuestion[],
  options: SolveOptions,
): Map<LoweredQuestion, Finding[]> {
  const found = new Map<LoweredQuestion, Finding[]>();
  for (const ever of [false, true]) {
    const some = queries.filter((query) => isEver(query) === ever);
    if (some.length === 0) continue;
    const lives = ever ? "ever" : Math.max(1, lastLife(some));
    for (const merged of byCardsToldApart(program, some, lives))
      solveGroups(chainGroupsOf(merged.program, merged.queries, lives), options, found);
  }
  return found;
}

function solveGroups(groups: ChainGroup[], options: SolveOptions, found: Map<LoweredQuestion, Finding[]>): void {
  // A chain that tracks all that a failed one did, and no fewer lives, is not tried.
  const failures: { tracked: Variable[]; life: number }[] = [];
  for (const group of mergedMarkGroups(groups))
    solveGroup(group, { ...options, work: BUDGETS.marks, insist: false }, found);
  for (const whole of groups.toSorted((a, b) => a.tracked.length - b.tracked.length)) {
    const apart = groupsApart(whole);
    const { tracked } = whole;
    const isHopeless = (failure: (typeof failures)[0]) =>
      !apart && failure.tracked.every((one) => tracked.includes(one));
    const limit = Math.min(...failures.filter(isHopeless).map(({ life }) => life));
    const queries = whole.queries.filter((query) => !found.has(query) && lastLife([query]) < limit);
    if (queries.length === 0) continue;
    // Each failure halves the budget, so that all the failures together cost no more than two.
    const own = { ...options, work: Math.max(BUDGETS.cheap, options.work / 2 ** failures.length) };
    const unsolved = () => queries.filter((query) => !found.has(query));
    if (apart?.length === 1) solveGroup({ ...apart[0]!, queries }, own, found);
    else {
      if (apart) solveGroup({ ...whole, queries }, { ...own, insist: false }, found, apart);
      if (unsolved().length > 0) solveGroup({ ...whole, queries: unsolved() }, own, found);
    }
    if (unsolved().length > 0)
      failures.push({ tracked, life: Math.min(...unsolved().map((query) => lastLife([query]))) });
  }
}

/** With `apart`, the group's seats are solved one by one. */
function solveGroup(
  group: ChainGroup,
  options: SolveOptions,
  found: Map<LoweredQuestion, Finding[]>,
  apart?: ChainGroup[],
): void {
  const isLongRun = isEver(group.queries[0]!);
  let ranges: Map<LoweredQuestion, SubjectRange> | undefined;
  const rangeOf = (query: LoweredQuestion) => (ranges ??= subjectRanges(group.program, group.queries)).get(query)!;
  const attempt = <W>(
    queries: LoweredQuestion[],
    weights: Weights<W>,
    budget: Budget,
    show?: (weight: W) => string,
  ) => {
    const context = contextFor(weights, budget);
    const variables = [...group.program.variables];
    const source = apart ? sourceApart(apart, context, variables) : singleSource(group, context);
    const results = queries.map((query) => {
      const { observed, view, snapshotOf } = source.readingFor(query);
      const reader = new SnapshotReader({ ...query, view }, observed, variables, () => rangeOf(query), show);
      return { query, reader, snapshotOf, findings: [] as Finding[], isCut: false };
    });
    const isEnough = (snapshot: Snapshot<W>) =>
      !apart && queries.every(isQuantile) && results.every(({ reader }) => reader.earlyQuantile(snapshot));
    unlessTooBig(() => {
      for (const [horizon, snapshots] of snapshotsOf(source, queries, isEnough))
        for (const result of results) {
          if (result.query.horizons[result.findings.length] !== horizon) continue;
          const snapshot = result.snapshotOf(snapshots);
          result.findings.push(result.reader.weigh(snapshot));
          result.isCut ||= snapshot.cut > 0;
        }
    });
    const chain = source.chains[0]!;
    return { chain, solved: results.filter(({ query, findings }) => findings.length === query.horizons.length) };
  };

  const budget = new Budget(options.work);
  const { chain, solved } = attempt(group.queries, DOUBLES, budget);
  const risky = isLongRun && solved.length > 0 ? overflowing(chain) : [];
  if (risky.length > 0) {
    // As part of the state, a total meets its overflow or is seen not to.
    const summed = group.summed.filter((variable) => !risky.includes(variable));
    return solveGroup({ ...group, summed, watched: new Set([...group.watched, ...risky]) }, options, found);
  }
  proveCertainties(
    group.program,
    [...group.watched, ...(apart ? group.summed : [])],
    new Map(solved.map((one) => [one.query, one.findings])),
    options.work,
  );
  for (const { query, findings, isCut } of solved) {
    const because = query.question.statistic === "sd" ? "root" : isCut ? "cut" : undefined;
    found.set(
      query,
      options.fractions && because
        ? findings.map((one) => withCaveat(one, { code: "no-fraction", because }))
        : findings,
    );
  }
  if (options.insist && solved.length < group.queries.length)
    refuseAsTooBig(
      group.queries.find((query) => !found.has(query))!,
      chain.culprits(),
    );

  const whole = solved
    .filter(({ query, isCut }) => !isCut && query.question.statistic !== "sd")
    .map(({ query }) => query);
  if (whole.length === 0 || !(options.fractions ?? budget.spent <= BUDGETS.cheap)) return;
  const slower = new Budget(options.fractions ? BUDGETS.fractions : BUDGETS.cheapFractions);
  const exact = attempt(whole, fractions(slower), slower, showFraction).solved;
  if (options.fractions && exact.length < whole.length)
    refuse(
      `The fractions for \`${whole.at(-1)!.question.text}\` are too long to work out.`,
      undefined,
      "Ask about fewer lives, or leave out `--fractions`.",
      "no-fractions",
    );
  for (const { query, findings } of exact) {
    for (const item of findings.flatMap((finding) => [finding, ...(finding.distribution ?? [])]))
      if (!options.fractions && (item.fraction?.length ?? 0) > SHORT_FRACTION) delete item.fraction;
    found.set(query, findings);
  }
}

function refuseAsTooBig({ question }: LoweredQuestion, culprits: Culprit[]): never {
  return refuse(
    `\`${question.text}\` is too big to solve exactly: ${sayCulprits(culprits)}.`,
    undefined,
    "Use `--method simulate`, or ask about fewer lives.",
    "simulate",
  );
}
