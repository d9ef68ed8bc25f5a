import { Budget, unlessTooBig } from "../exact/budget.js";
import { Chain } from "../exact/chain.js";
import { snapshotEver } from "../exact/ever.js";
import { focusOn } from "../exact/focus.js";
import { showFraction } from "../program/fraction.js";
import { snapshotsAt } from "../exact/horizon.js";
import { overflowing } from "../exact/overflow.js";
import type { Snapshot } from "../exact/snapshot.js";
import { benchFor } from "../exact/spreader.js";
import { DOUBLES, fractions, type Weights } from "../exact/weights.js";
import { refuse } from "../language/diagnostic.js";
import { grouped } from "../language/limits.js";
import { bound } from "../program/passes/bound.js";
import { type Program, type Variable } from "../program/program.js";
import { type Finding, withCaveat } from "./answer.js";
import { proveCertainties } from "./certainty.js";
import { type Inquiry, isEver, isMoment, isQuantile, lastLife } from "./inquiry.js";
import { markParties, partiesOf, type Party } from "./parties.js";
import { type SubjectRange, subjectRanges } from "./subject-ranges.js";
import { Weigher } from "./weigh.js";

/** Units of work for one chain. Under `auto` a solve gives up after about a fifth of a second. */
export const WORK = {
  auto: 14e6,
  check: 100e6,
  marks: 4e6,
  exact: 200e6,
  fractions: 3e9,
  cheap: 60e3,
  cheapFractions: 1e6,
};
const SHORT_FRACTION = 40;

export interface SolveOptions {
  work: number;
  /** Refuse, in place of leaving a question unanswered. */
  insist: boolean;
  /** By default, fractions are given where they are short and cheap. */
  fractions: boolean | undefined;
}

/** Exact findings, by horizon, for the inquiries that can be solved within the budget. */
export function solve(program: Program, inquiries: Inquiry[], options: SolveOptions): Map<Inquiry, Finding[]> {
  const found = new Map<Inquiry, Finding[]>();
  for (const ever of [false, true]) {
    const some = inquiries.filter((inquiry) => isEver(inquiry) === ever);
    if (some.length === 0) continue;
    const bounded = bound(program, ever ? "ever" : Math.max(1, lastLife(some)));
    // A chain that tracks all that a failed one did, and no fewer lives, is not tried.
    const failures: { tracked: Variable[]; life: number }[] = [];
    const parties = partiesOf(bounded, some);
    for (const party of markParties(parties)) solveParty(party, { ...options, work: WORK.marks, insist: false }, found);
    for (const party of parties.toSorted((a, b) => a.tracked.length - b.tracked.length)) {
      const limit = failures.reduce(
        (least, { tracked, life }) =>
          tracked.every((one) => party.tracked.includes(one)) ? Math.min(least, life) : least,
        Infinity,
      );
      party.inquiries = party.inquiries.filter((inquiry) => !found.has(inquiry) && lastLife([inquiry]) < limit);
      if (party.inquiries.length === 0) continue;
      // Each failure halves the budget, so that all the failures together cost no more than two.
      solveParty(party, { ...options, work: Math.max(WORK.cheap, options.work / 2 ** failures.length) }, found);
      const missed = party.inquiries.filter((inquiry) => !found.has(inquiry));
      if (missed.length > 0)
        failures.push({ tracked: party.tracked, life: Math.min(...missed.map((inquiry) => lastLife([inquiry]))) });
    }
  }
  return found;
}

function solveParty(party: Party, options: SolveOptions, found: Map<Inquiry, Finding[]>): void {
  const focus = party.focus ?? focusOn(party.program, [...party.watched, ...party.summed]);
  const isLongRun = isEver(party.inquiries[0]!);
  let ranges: Map<Inquiry, SubjectRange> | undefined;
  const rangeOf = (inquiry: Inquiry) => (ranges ??= subjectRanges(party.program, party.inquiries)).get(inquiry)!;
  const attempt = <W>(inquiries: Inquiry[], weights: Weights<W>, budget: Budget, show?: (weight: W) => string) => {
    const chain = new Chain(focus, [...party.watched], party.summed, benchFor(weights, budget), !isLongRun);
    const results = inquiries.map((inquiry) => ({
      inquiry,
      weigher: new Weigher(inquiry, chain, party.program.variables, () => rangeOf(inquiry), show),
      findings: [] as Finding[],
      isCut: false,
    }));
    const isEnough = (snapshot: Snapshot<W>) =>
      inquiries.every(isQuantile) && results.every(({ weigher }) => weigher.earlyQuantile(snapshot));
    unlessTooBig(() => {
      for (const [horizon, snapshot] of snapshotsFor(chain, inquiries, isEnough))
        for (const result of results) {
          if (result.inquiry.horizons[result.findings.length] !== horizon) continue;
          result.findings.push(result.weigher.weigh(snapshot));
          result.isCut ||= snapshot.cut > 0;
        }
    });
    return { chain, solved: results.filter(({ inquiry, findings }) => findings.length === inquiry.horizons.length) };
  };

  const budget = new Budget(options.work);
  const { chain, solved } = attempt(party.inquiries, DOUBLES, budget);
  const risky = isLongRun && solved.length > 0 ? overflowing(chain) : [];
  if (risky.length > 0) {
    // As part of the state, a total meets its overflow or is seen not to.
    const summed = party.summed.filter((variable) => !risky.includes(variable));
    return solveParty({ ...party, focus, summed, watched: new Set([...party.watched, ...risky]) }, options, found);
  }
  proveCertainties(
    party.program,
    [...party.watched],
    new Map(solved.map((one) => [one.inquiry, one.findings])),
    options.work,
  );
  for (const { inquiry, findings, isCut } of solved) {
    const because = inquiry.question.statistic === "sd" ? "root" : isCut ? "cut" : undefined;
    found.set(
      inquiry,
      options.fractions && because
        ? findings.map((one) => withCaveat(one, { code: "no-fraction", because }))
        : findings,
    );
  }
  if (options.insist && solved.length < party.inquiries.length)
    refuseAsTooBig(
      party.inquiries.find((inquiry) => !found.has(inquiry))!,
      chain.culprits(),
    );

  const whole = solved
    .filter(({ inquiry, isCut }) => !isCut && inquiry.question.statistic !== "sd")
    .map(({ inquiry }) => inquiry);
  if (whole.length === 0 || !(options.fractions ?? budget.spent <= WORK.cheap)) return;
  const slower = new Budget(options.fractions ? WORK.fractions : WORK.cheapFractions);
  const exact = attempt(whole, fractions(slower), slower, showFraction).solved;
  if (options.fractions && exact.length < whole.length)
    refuse(
      `The fractions for \`${whole.at(-1)!.question.text}\` are too long to work out.`,
      undefined,
      "Ask about fewer lives, or leave out `--fractions`.",
    );
  for (const { inquiry, findings } of exact) {
    for (const item of findings.flatMap((finding) => [finding, ...(finding.distribution ?? [])]))
      if (!options.fractions && (item.fraction?.length ?? 0) > SHORT_FRACTION) delete item.fraction;
    found.set(inquiry, findings);
  }
}

function snapshotsFor<W>(
  chain: Chain<W>,
  inquiries: Inquiry[],
  isEnough: (snapshot: Snapshot<W>) => boolean,
): Iterable<[number | "ever", Snapshot<W>]> {
  if (!isEver(inquiries[0]!))
    return snapshotsAt(
      chain,
      [...new Set(inquiries.flatMap(({ horizons }) => horizons as number[]))].toSorted((a, b) => a - b),
    );
  // A cut soul could be worth 2^32 to a mean, but only 1 to a chance.
  return [["ever", snapshotEver(chain, inquiries.some(isMoment) ? 1e-22 : 1e-15, isEnough)]];
}

function refuseAsTooBig({ question }: Inquiry, culprits: { name: string; values?: number }[]): never {
  const plain = (name: string) => name.replace(/^(lives|total\(.*\))_\d+$/, "$1");
  const names = culprits
    .filter(({ name }, index) => culprits.findIndex((one) => plain(one.name) === plain(name)) === index)
    .slice(0, 4)
    .map(({ name, values }) => `\`${plain(name)}\`${values ? ` (${grouped(values)} values so far)` : ""}`);
  const cause =
    names.length > 0
      ? `it must follow ${names.join(", ")}${culprits.length > 4 ? " and more" : ""}`
      : "its dice have too many outcomes";
  return refuse(
    `\`${question.text}\` is too big to solve exactly: ${cause}.`,
    undefined,
    "Use `--method simulate`, or ask about fewer lives.",
  );
}
