import { sum } from "simple-statistics";
import type { Trend } from "../../exact/closed-class.js";
import type { Group, Snapshot } from "../../exact/snapshot.js";
import { sumOf, type Weights } from "../../exact/weights.js";
import { laterView, type LoweredQuestion } from "../../lower/lowered-question.js";
import { observe, type Observed } from "../../program/formula.js";
import { type Fraction, fraction, lowest, minus, toNumber } from "../../program/fraction.js";
import { Interpreter } from "../../program/interpret.js";
import type { Step, VariableInfo } from "../../program/program.js";
import type { Cause, Finding } from "../answer.js";
import type { SubjectRange } from "../subject-ranges.js";
import type { Observations } from "./sources.js";
import { exactStatistic, quantileRow, type Row } from "./statistics.js";

/** An early quantile finds its tail by subtraction, which leaves too few digits past this. */
const FURTHEST_EARLY = 1 - 1e-6;

/** What the subject is for an observation with each summed variable at 0, and how much each unit of one adds to it. */
interface Seen extends Observed {
  slopes: Fraction[];
}

/** Below this, doubles start to lose digits. */
const FAINTEST = 1e-280;

const asFraction = ({ exactly }: Observed) => (typeof exactly === "number" ? fraction(exactly) : exactly);

/** Turns a chain's snapshots into findings for one question. */
export class SnapshotReader<W> {
  private readonly seen = new Map<number, Seen | undefined>();
  private readonly interpreter: Interpreter;
  private readonly later: Step[];
  private readonly weights: Weights<W>;
  private wholes: number[] | undefined;

  constructor(
    private readonly query: LoweredQuestion,
    private readonly chain: Observations<W>,
    variables: readonly VariableInfo[],
    /** Costly, so asked for only when something was cut. */
    private readonly range: () => SubjectRange,
    /** Gives a weight as a whole-number fraction, if it is one. */
    private readonly show?: (weight: W) => string,
  ) {
    this.weights = chain.context.weights;
    this.later = laterView(query);
    this.interpreter = new Interpreter(
      { variables, setup: [], life: [], after: [] },
      { roll: () => 0, count: (_, values) => (this.wholes = values) },
    );
  }

  /** Nothing for souls that are not counted. */
  private see({ observation, endedEarlier }: Pick<Group<W>, "observation" | "endedEarlier">): Seen | undefined {
    const key = 2 * observation + Number(endedEarlier);
    if (this.seen.has(key)) return this.seen.get(key);
    const { chain, interpreter } = this;
    const look = (raised?: number): Observed | undefined => {
      chain.observations.copyTo(observation, interpreter.frame, chain.watched);
      for (const variable of chain.summed) interpreter.frame[variable] = Number(variable === raised);
      this.wholes = undefined;
      interpreter.run(endedEarlier ? this.later : this.query.view);
      return this.wholes && observe(this.query, this.wholes);
    };
    const plain = look();
    const slopeOf = (variable: number) => lowest(minus(asFraction(look(variable)!), asFraction(plain!)));
    const seen = plain && { ...plain, slopes: chain.summed.map(slopeOf) };
    this.seen.set(key, seen);
    return seen;
  }

  /** The counted souls by the subject's value, with the summed variables at 0. */
  private rowsOf(groups: Group<W>[]): Row<W>[] {
    const rows = new Map<number, Row<W>>();
    for (const group of groups) {
      const seen = this.see(group);
      if (!seen) continue;
      const { value, exactly } = seen;
      const before = rows.get(value);
      rows.set(value, {
        value,
        exactly,
        weight: before ? this.weights.add(before.weight, group.chance) : group.chance,
      });
    }
    return [...rows.values()].toSorted((a, b) => a.value - b.value);
  }

  private trendOf(group: Group<W>): Trend<W> | undefined {
    const slopes = this.see(group)?.slopes;
    return slopes?.length ? group.endless?.within.trendOf(slopes) : undefined;
  }

  /** What the summed variables add to the subject, over all the counted souls. */
  private summedPart(groups: Group<W>[]): W {
    const { weights } = this;
    const parts = groups.flatMap((group) => {
      const trend = this.trendOf(group);
      if (trend?.kind === "settles") return [weights.times(group.chance, trend.meanIn(group.endless!.state))];
      return this.see(group)?.slopes.map((slope, index) => weights.times(weights.of(slope), group.sums[index]!)) ?? [];
    });
    return sumOf(weights, parts);
  }

  /** Whether the subject changes round a cycle of fixed length. */
  private isPeriodic(groups: Group<W>[]): boolean {
    const looks = new Map<unknown, string>();
    return groups.some((group) => {
      const { within, state } = group.endless ?? {};
      if (!within?.isPeriodic) return false;
      const seen = this.see(group);
      const trend = this.trendOf(group);
      const potential = trend?.kind === "settles" ? toNumber(trend.potential.get(state!)!) : 0;
      const look = seen ? [seen.value + potential, ...seen.slopes.map(toNumber)].join() : "";
      if (!looks.has(within)) looks.set(within, look);
      return looks.get(within) !== look;
    });
  }

  /** A quantile of a subject that only rises is known once the souls not yet followed have all passed it. */
  earlyQuantile({ groups, cut, frontier }: Snapshot<W>): Finding | undefined {
    const { share } = this.query.question;
    if (
      share === undefined ||
      share > FURTHEST_EARLY ||
      !frontier?.chance ||
      !this.range().onlyRises ||
      this.isPeriodic(groups)
    )
      return undefined;
    const passed = frontier.observations.reduce(
      (least, observation) => Math.min(least, this.see({ observation, endedEarlier: false })!.value),
      Infinity,
    );
    const rows = this.rowsOf(groups).filter(({ value }) => value <= passed);
    const chances = rows.map(({ weight }) => this.weights.toNumber(weight));
    const beyond = 1 - sum(chances);
    const row = quantileRow(rows, chances, share, beyond);
    const isSure = row && row === quantileRow(rows, chances, share - Math.max(0, cut - frontier.chance), beyond);
    return isSure ? { value: row.value, low: row.value, high: row.value, share: 1 } : undefined;
  }

  weigh(snapshot: Snapshot<W>): Finding {
    const { weights, query, range, show } = this;
    const { groups, cut } = snapshot;
    const early = this.earlyQuantile(snapshot);
    if (early) return early;
    const rows = this.rowsOf(groups);
    const total = sumOf(
      weights,
      rows.map(({ weight }) => weight),
    );
    const mass = weights.toNumber(total);
    const share = rows.length > 0 && groups.every((group) => this.see(group)) ? 1 : Math.min(1, mass);
    const without = (cause: Cause): Finding => ({ value: null, cause, share });
    if (this.isPeriodic(groups)) return without({ code: "periodic" });
    if (mass < FAINTEST) return without({ code: rows.length > 0 || cut > 0 ? "too-faint" : "cannot-hold" });

    const trends = new Set(groups.map((group) => this.trendOf(group)?.kind));
    if (trends.has("wanders") || (trends.has("rises") && trends.has("falls"))) return without({ code: "wanders" });
    if (trends.has("rises") || trends.has("falls"))
      return { ...without({ code: "infinite" }), infinite: trends.has("rises") ? "above" : "below" };
    const solved = {
      rows,
      total,
      summed: this.summedPart(groups),
      doubt: cut / (mass + cut),
      error: snapshot.error ?? 0,
    };
    return { ...exactStatistic(query, solved, { weights, range, show }), share };
  }
}
