import { Budget, unlessTooBig } from "../../exact/budget.js";
import { BUDGETS } from "../../exact/costs.js";
import { type Culprit, sayCulprits } from "../../exact/culprits.js";
import { overflowing } from "../../exact/overflow.js";
import type { Parts } from "../../exact/parts.js";
import { contextFor, type SolverContext } from "../../exact/propagator.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { DOUBLES, fractions, type Weights } from "../../exact/weights.js";
import { refuse } from "../../language/diagnostic.js";
import { isEver, isQuantile, lastLife, type LoweredQuestion } from "../../lower/lowered-question.js";
import { RollError } from "../../program/evaluate.js";
import { showFraction } from "../../program/fraction.js";
import type { Program, Variable, VariableInfo } from "../../program/program.js";
import { type Finding, withCaveat } from "../answer.js";
import { type SubjectRange, subjectRanges } from "../subject-ranges.js";
import { groupsApart, sourceApart } from "./apart.js";
import { proveCertainties } from "./certainty.js";
import { type ChainGroup, chainGroupsOf, mergedMarkGroups } from "./chain-groups.js";
import { byCardsToldApart } from "./deck-groups.js";
import { partsFor, sourceInParts } from "./in-parts.js";
import { SnapshotReader } from "./snapshot-reader.js";
import { type ChainSource, singleSource } from "./sources.js";

const SHORT_FRACTION = 40;

export interface SolveOptions {
  work: number;
  /** Refuse, in place of leaving a question unanswered. */
  insist: boolean;
  /** By default, fractions are given where they are short and cheap. */
  fractions: boolean | undefined;
  /** Told now and then, during a long solve, how many states have been met. It may throw, to stop the solve. */
  onWork?: ((states: number) => void) | undefined;
}

/** A way to solve a group through several chains. */
interface Apart {
  variables: readonly VariableInfo[];
  source: <W>(context: SolverContext<W>, variables: VariableInfo[]) => ChainSource<W>;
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
    const seats = groupsApart(whole);
    const parts = seats ? undefined : partsFor(whole);
    const { tracked } = whole;
    const isHopeless = (failure: (typeof failures)[0]) =>
      !seats && !parts && failure.tracked.every((one) => tracked.includes(one));
    const limit = Math.min(...failures.filter(isHopeless).map(({ life }) => life));
    const queries = whole.queries.filter((query) => !found.has(query) && lastLife([query]) < limit);
    if (queries.length === 0) continue;
    // Each failure halves the budget, so that all the failures together cost no more than two.
    const own = { ...options, work: Math.max(BUDGETS.cheap, options.work / 2 ** failures.length) };
    const unsolved = () => queries.filter((query) => !found.has(query));
    const attempt = (limits: Partial<SolveOptions>, apart?: Apart) => {
      if (unsolved().length > 0) solveGroup({ ...whole, queries: unsolved() }, { ...own, ...limits }, found, apart);
    };
    // However much is allowed, a way that may be the wrong one gets only so much.
    const trial = { work: Math.min(own.work, BUDGETS.trial), insist: false };
    if (seats?.length === 1) solveGroup({ ...seats[0]!, queries }, own, found);
    else {
      if (seats)
        attempt(trial, { variables: whole.program.variables, source: (...given) => sourceApart(seats, ...given) });
      const isLongRun = isEver(queries[0]!);
      const inParts = (limits: Partial<SolveOptions>, byDoubling: boolean) =>
        parts && attemptInParts(whole, parts, byDoubling, (apart) => attempt(limits, apart));
      if (isLongRun && !options.fractions)
        inParts({ work: Math.min(own.work, BUDGETS.doubling), insist: false, fractions: false }, true);
      // One chain has the plainer fractions, and its long run takes no longer for souls that live long.
      if (parts) attempt({ ...trial, work: trial.work / (isLongRun ? 1 : 10) });
      inParts(trial, false);
      if (!parts || !isLongRun || own.insist || own.work > trial.work) attempt({});
    }
    if (unsolved().length > 0)
      failures.push({ tracked, life: Math.min(...unsolved().map((query) => lastLife([query]))) });
  }
}

function attemptInParts(group: ChainGroup, parts: Parts, byDoubling: boolean, attempt: (apart: Apart) => void): void {
  try {
    attempt({
      variables: parts.parts[0]!.program.variables,
      source: (...given) => sourceInParts(group, parts, ...given, byDoubling),
    });
  } catch (error) {
    // One part alone may come to a fault that another would have ended the soul before.
    if (!(error instanceof RollError)) throw error;
  }
}

function solveGroup(
  group: ChainGroup,
  options: SolveOptions,
  found: Map<LoweredQuestion, Finding[]>,
  apart?: Apart,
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
    const variables = [...(apart ?? group.program).variables];
    const source = apart ? apart.source(context, variables) : singleSource(group, context);
    budget.onLongWork = () => options.onWork?.(source.chains.reduce((states, { size }) => states + size, 0));
    const results = queries.map((query) => {
      const { observed, view, snapshotOf } = source.readingFor(query);
      const reader = new SnapshotReader({ ...query, view }, observed, variables, () => rangeOf(query), show);
      return { query, reader, snapshotOf, findings: [] as Finding[], isCut: false };
    });
    const isEnough = (snapshot: Snapshot<W>) =>
      !apart && queries.every(isQuantile) && results.every(({ reader }) => reader.earlyQuantile(snapshot));
    unlessTooBig(() => {
      for (const [horizon, snapshots] of source.snapshots(queries, isEnough))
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
    Math.min(options.work, BUDGETS.trial),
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
