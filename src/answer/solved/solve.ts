import { Budget, unlessTooBig } from "../../exact/budget.js";
import { Chain } from "../../exact/chain.js";
import { BUDGETS } from "../../exact/costs.js";
import { type Culprit, sayCulprits } from "../../exact/culprits.js";
import { snapshotEver } from "../../exact/ever.js";
import { snapshotsAt } from "../../exact/horizon.js";
import { overflowing } from "../../exact/overflow.js";
import { contextFor } from "../../exact/propagator.js";
import { sliceFor } from "../../exact/sliced-program.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { DOUBLES, fractions, type Weights } from "../../exact/weights.js";
import { refuse } from "../../language/diagnostic.js";
import { isEver, isMoment, isQuantile, lastLife, type LoweredQuestion } from "../../lower/lowered-question.js";
import { showFraction } from "../../program/fraction.js";
import { bound } from "../../program/passes/bound.js";
import type { Program, Variable } from "../../program/program.js";
import { type Finding, withCaveat } from "../answer.js";
import { type SubjectRange, subjectRanges } from "../subject-ranges.js";
import { proveCertainties } from "./certainty.js";
import { type ChainGroup, chainGroupsOf, mergedMarkGroups } from "./chain-groups.js";
import { SnapshotReader } from "./snapshot-reader.js";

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
    const bounded = bound(program, ever ? "ever" : Math.max(1, lastLife(some)));
    // A chain that tracks all that a failed one did, and no fewer lives, is not tried.
    const failures: { tracked: Variable[]; life: number }[] = [];
    const groups = chainGroupsOf(bounded, some);
    for (const group of mergedMarkGroups(groups))
      solveGroup(group, { ...options, work: BUDGETS.marks, insist: false }, found);
    for (const group of groups.toSorted((a, b) => a.tracked.length - b.tracked.length)) {
      const limit = failures.reduce(
        (least, { tracked, life }) =>
          tracked.every((one) => group.tracked.includes(one)) ? Math.min(least, life) : least,
        Infinity,
      );
      group.queries = group.queries.filter((query) => !found.has(query) && lastLife([query]) < limit);
      if (group.queries.length === 0) continue;
      // Each failure halves the budget, so that all the failures together cost no more than two.
      solveGroup(group, { ...options, work: Math.max(BUDGETS.cheap, options.work / 2 ** failures.length) }, found);
      const missed = group.queries.filter((query) => !found.has(query));
      if (missed.length > 0)
        failures.push({ tracked: group.tracked, life: Math.min(...missed.map((query) => lastLife([query]))) });
    }
  }
  return found;
}

function solveGroup(group: ChainGroup, options: SolveOptions, found: Map<LoweredQuestion, Finding[]>): void {
  const sliced = group.sliced ?? sliceFor(group.program, [...group.watched, ...group.summed]);
  const isLongRun = isEver(group.queries[0]!);
  let ranges: Map<LoweredQuestion, SubjectRange> | undefined;
  const rangeOf = (query: LoweredQuestion) => (ranges ??= subjectRanges(group.program, group.queries)).get(query)!;
  const attempt = <W>(
    queries: LoweredQuestion[],
    weights: Weights<W>,
    budget: Budget,
    show?: (weight: W) => string,
  ) => {
    const chain = new Chain(sliced, [...group.watched], group.summed, contextFor(weights, budget), !isLongRun);
    const results = queries.map((query) => ({
      query,
      reader: new SnapshotReader(query, chain, group.program.variables, () => rangeOf(query), show),
      findings: [] as Finding[],
      isCut: false,
    }));
    const isEnough = (snapshot: Snapshot<W>) =>
      queries.every(isQuantile) && results.every(({ reader }) => reader.earlyQuantile(snapshot));
    unlessTooBig(() => {
      for (const [horizon, snapshot] of snapshotsFor(chain, queries, isEnough))
        for (const result of results) {
          if (result.query.horizons[result.findings.length] !== horizon) continue;
          result.findings.push(result.reader.weigh(snapshot));
          result.isCut ||= snapshot.cut > 0;
        }
    });
    return { chain, solved: results.filter(({ query, findings }) => findings.length === query.horizons.length) };
  };

  const budget = new Budget(options.work);
  const { chain, solved } = attempt(group.queries, DOUBLES, budget);
  const risky = isLongRun && solved.length > 0 ? overflowing(chain) : [];
  if (risky.length > 0) {
    // As part of the state, a total meets its overflow or is seen not to.
    const summed = group.summed.filter((variable) => !risky.includes(variable));
    return solveGroup({ ...group, sliced, summed, watched: new Set([...group.watched, ...risky]) }, options, found);
  }
  proveCertainties(
    group.program,
    [...group.watched],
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

function snapshotsFor<W>(
  chain: Chain<W>,
  queries: LoweredQuestion[],
  isEnough: (snapshot: Snapshot<W>) => boolean,
): Iterable<[number | "ever", Snapshot<W>]> {
  if (!isEver(queries[0]!))
    return snapshotsAt(
      chain,
      [...new Set(queries.flatMap(({ horizons }) => horizons as number[]))].toSorted((a, b) => a - b),
    );
  // A cut soul could be worth 2^32 to a mean, but only 1 to a chance.
  return [["ever", snapshotEver(chain, queries.some(isMoment) ? 1e-22 : 1e-15, isEnough)]];
}

function refuseAsTooBig({ question }: LoweredQuestion, culprits: Culprit[]): never {
  return refuse(
    `\`${question.text}\` is too big to solve exactly: ${sayCulprits(culprits)}.`,
    undefined,
    "Use `--method simulate`, or ask about fewer lives.",
    "simulate",
  );
}
