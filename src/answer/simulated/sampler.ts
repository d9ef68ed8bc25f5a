import { LIMITS } from "../../language/limits.js";
import { binary, constant, count, read } from "../../program/build.js";
import { observe, type Observer } from "../../program/formula.js";
import { FATE, LIVES, type Program, type Step, type Value } from "../../program/program.js";
import { compileKernel } from "../../simulate/kernel/compile.js";
import type { Passes } from "../../simulate/plan.js";
import { refuseManyValues, Run } from "../../simulate/run.js";
import type { Finding } from "../answer.js";
import { type Confidence, estimate } from "./estimate.js";
import { type LoweredQuestion, isEver, isMoment, isQuantile, laterView } from "../../lower/lowered-question.js";
import { onlyIf } from "../../lower/question.js";
import { Sample } from "./sample.js";
import { countedAs, type SubjectRange, subjectRanges, UNLIMITED } from "../subject-ranges.js";

/** A question's counters: for souls just set up, for those that rolled the life asked about, and for those that ended before it. */
type Counters = Partial<Record<"born" | "now" | "ended" | "open", number>>;

const UNKNOWN: SubjectRange = { proved: UNLIMITED, usual: UNLIMITED, unproved: undefined, onlyRises: false };

export interface SamplerOptions {
  seed: number;
  maxLives: number;
  passes?: Passes | undefined;
  mostValues?: number | undefined;
}

/** One simulation with all its questions compiled in. */
export class Sampler {
  readonly run: Run;
  private readonly ranges: Map<LoweredQuestion, SubjectRange>;
  private readonly counters = new Map<LoweredQuestion, Counters>();
  private readonly byLife: boolean[] = [];
  private readonly observers: (Observer | undefined)[] = [];
  private readonly opening: Step[] = [];
  /** Views by the lives in which they count, so that each such test is made once. */
  private readonly gates = new Map<string, { test: Value; steps: Step[] }>();

  constructor(
    program: Program,
    readonly queries: LoweredQuestion[],
    private readonly options: SamplerOptions,
  ) {
    const needsRange = (query: LoweredQuestion) =>
      isMoment(query) || isQuantile(query) || (isEver(query) && query.terms);
    this.ranges = subjectRanges(program, queries.filter(needsRange));
    let lives = 1;
    for (const query of queries) {
      const last = isEver(query) ? options.maxLives : Number(query.horizons.at(-1));
      this.counters.set(query, isEver(query) ? this.countEver(query, last) : this.countAfter(query, last));
      lives = Math.max(lives, last);
    }
    const gated = [...this.gates.values()].map(({ test, steps }): Step => ({ do: "if", test, yes: steps, no: [] }));
    const planned = { ...program, setup: [...program.setup, ...this.opening], after: [...program.after, ...gated] };
    const { byLife, observers } = this;
    this.run = new Run(compileKernel({ program: planned, lives, byLife, observers }, options.passes), options.seed);
  }

  private counter(query: LoweredQuestion, view: Step[], byLife: boolean, into: Step[]): number {
    const { subject, given, question } = query;
    const counter = this.byLife.push(byLife) - 1;
    this.observers.push(isMoment(query) || question.statistic === "chance" ? { subject, given } : undefined);
    into.push(...countedAs(view, counter));
    return counter;
  }

  private gate(op: "eq" | "le" | "lt", life: number): Step[] {
    const key = `${op} ${life}`;
    if (!this.gates.has(key)) this.gates.set(key, { test: binary(op, read(LIVES), constant(life)), steps: [] });
    return this.gates.get(key)!.steps;
  }

  private countAfter(query: LoweredQuestion, last: number): Counters {
    const isCurve = query.horizons.length > 1;
    return {
      ...(query.horizons[0] === 0 && { born: this.counter(query, query.view, false, this.opening) }),
      ...(last > 0 && { now: this.counter(query, query.view, isCurve, this.gate(isCurve ? "le" : "eq", last)) }),
      ...(last > 1 && {
        ended: this.counter(query, onlyIf(hasEnded(true), laterView(query)), isCurve, this.gate("lt", last)),
      }),
    };
  }

  private countEver(query: LoweredQuestion, last: number): Counters {
    const { view } = query;
    const onlyRises = this.ranges.get(query)?.onlyRises;
    return {
      ended: this.counter(query, onlyIf(hasEnded(true), view), false, this.gate("le", last)),
      open: this.counter(query, [count(0, hasEnded(false))], false, this.gate("eq", last)),
      ...(onlyRises && { now: this.counter(query, onlyIf(hasEnded(false), view), false, this.gate("eq", last)) }),
    };
  }

  /** What one counter saw, by life. */
  private samplesOf(query: LoweredQuestion, counter: number | undefined): Map<number, Sample> {
    const byLife = new Map<number, Sample>();
    if (counter === undefined) return byLife;
    const sampleOf = (life: number) => byLife.get(life) ?? byLife.set(life, new Sample()).get(life)!;
    this.run.counts[counter]!.each((life, wholes, souls) => {
      const value = observe(query, wholes)?.value;
      if (value !== undefined) sampleOf(life).add(value, souls);
    });
    this.run.moments[counter]!.forEach((moments, life) => sampleOf(life).addMoments(moments));
    return byLife;
  }

  /** Refuses distributions that would be too long to list. */
  private checkListing(): void {
    if (this.options.mostValues !== undefined) return;
    const counters = this.queries
      .filter(({ question }) => question.statistic === "distribution")
      .flatMap((query) => Object.values(this.counters.get(query)!));
    const values = counters.reduce((sum, counter) => sum + this.run.counts[counter]!.size, 0);
    if (values > LIMITS.listedValues) refuseManyValues(LIMITS.listedValues);
  }

  /** By horizon. */
  findings(query: LoweredQuestion, confidence: Confidence): Finding[] {
    if (query.question.statistic === "distribution") this.checkListing();
    const { souls, counts } = this.run;
    const { maxLives: lives, mostValues = Infinity } = this.options;
    const { born, now, ended, open } = this.counters.get(query)!;
    const present = this.samplesOf(query, now);
    const past = this.samplesOf(query, ended);
    const estimateFrom = (counted: Sample, alive = 0, soFar?: Sample) => {
      const range = this.ranges.get(query) ?? UNKNOWN;
      return estimate(
        query,
        { souls, counted, outliving: { alive, souls, lives }, soFar, range },
        { ...confidence, mostValues },
      );
    };
    if (open !== undefined) return [estimateFrom(past.get(0) ?? new Sample(), counts[open]!.total, present.get(0))];

    let earlier = new Sample();
    let life = 0;
    return (query.horizons as number[]).map((horizon) => {
      for (; life < horizon; life++) if (past.has(life)) earlier = Sample.of(earlier, past.get(life)).compacted();
      const rolled =
        horizon === 0 ? this.samplesOf(query, born).get(0) : present.get(query.horizons.length > 1 ? horizon : 0);
      return estimateFrom(rolled && earlier.size === 0 ? rolled : Sample.of(rolled, earlier));
    });
  }
}

const hasEnded = (yes: boolean) => binary(yes ? "ne" : "eq", read(FATE), constant(0));
