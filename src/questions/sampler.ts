import { LIMITS } from "../language/limits.js";
import { binary, constant, count, read } from "../program/build.js";
import { observe, type Observer } from "../program/formula.js";
import { FATE, LIVES, type Program, type Step, type Value } from "../program/program.js";
import { compileKernel } from "../simulate/kernel/compile.js";
import type { Passes } from "../simulate/plan.js";
import { refuseManyValues, Run } from "../simulate/run.js";
import type { Finding } from "./answer.js";
import { type Confidence, estimate } from "./estimate.js";
import { type Inquiry, isEver, isMoment, isQuantile, laterView } from "./inquiry.js";
import { onlyIf } from "./question-reader.js";
import { Sample } from "./sample.js";
import { countedAs, type SubjectRange, subjectRanges, UNLIMITED } from "./subject-ranges.js";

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
  private readonly ranges: Map<Inquiry, SubjectRange>;
  private readonly counters = new Map<Inquiry, Counters>();
  private readonly byLife: boolean[] = [];
  private readonly observers: (Observer | undefined)[] = [];
  private readonly opening: Step[] = [];
  /** Views by the lives in which they count, so that each such test is made once. */
  private readonly gates = new Map<string, { test: Value; steps: Step[] }>();

  constructor(
    program: Program,
    readonly inquiries: Inquiry[],
    private readonly options: SamplerOptions,
  ) {
    const needsRange = (inquiry: Inquiry) =>
      isMoment(inquiry) || isQuantile(inquiry) || (isEver(inquiry) && inquiry.terms);
    this.ranges = subjectRanges(program, inquiries.filter(needsRange));
    let lives = 1;
    for (const inquiry of inquiries) {
      const last = isEver(inquiry) ? options.maxLives : Number(inquiry.horizons.at(-1));
      this.counters.set(inquiry, isEver(inquiry) ? this.countEver(inquiry, last) : this.countAfter(inquiry, last));
      lives = Math.max(lives, last);
    }
    const gated = [...this.gates.values()].map(({ test, steps }): Step => ({ do: "if", test, yes: steps, no: [] }));
    const planned = { ...program, setup: [...program.setup, ...this.opening], after: [...program.after, ...gated] };
    const { byLife, observers } = this;
    this.run = new Run(
      compileKernel({ program: planned, lives, byLife, observers }, options.passes).kernel,
      options.seed,
    );
  }

  private counter(inquiry: Inquiry, view: Step[], byLife: boolean, into: Step[]): number {
    const { subject, given, question } = inquiry;
    const counter = this.byLife.push(byLife) - 1;
    this.observers.push(isMoment(inquiry) || question.statistic === "chance" ? { subject, given } : undefined);
    into.push(...countedAs(view, counter));
    return counter;
  }

  private gate(op: "eq" | "le" | "lt", life: number): Step[] {
    const key = `${op} ${life}`;
    if (!this.gates.has(key)) this.gates.set(key, { test: binary(op, read(LIVES), constant(life)), steps: [] });
    return this.gates.get(key)!.steps;
  }

  private countAfter(inquiry: Inquiry, last: number): Counters {
    const isCurve = inquiry.horizons.length > 1;
    return {
      ...(inquiry.horizons[0] === 0 && { born: this.counter(inquiry, inquiry.view, false, this.opening) }),
      ...(last > 0 && { now: this.counter(inquiry, inquiry.view, isCurve, this.gate(isCurve ? "le" : "eq", last)) }),
      ...(last > 1 && {
        ended: this.counter(inquiry, onlyIf(hasEnded(true), laterView(inquiry)), isCurve, this.gate("lt", last)),
      }),
    };
  }

  private countEver(inquiry: Inquiry, last: number): Counters {
    const { view } = inquiry;
    const onlyRises = this.ranges.get(inquiry)?.onlyRises;
    return {
      ended: this.counter(inquiry, onlyIf(hasEnded(true), view), false, this.gate("le", last)),
      open: this.counter(inquiry, [count(0, hasEnded(false))], false, this.gate("eq", last)),
      ...(onlyRises && { now: this.counter(inquiry, onlyIf(hasEnded(false), view), false, this.gate("eq", last)) }),
    };
  }

  /** What one counter saw, by life. */
  private samplesOf(inquiry: Inquiry, counter: number | undefined): Map<number, Sample> {
    const byLife = new Map<number, Sample>();
    if (counter === undefined) return byLife;
    const sampleOf = (life: number) => byLife.get(life) ?? byLife.set(life, new Sample()).get(life)!;
    this.run.counts[counter]!.each((life, wholes, souls) => {
      const value = observe(inquiry, wholes)?.value;
      if (value !== undefined) sampleOf(life).add(value, souls);
    });
    this.run.moments[counter]!.forEach((moments, life) => sampleOf(life).addMoments(moments));
    return byLife;
  }

  /** Refuses distributions that would be too long to list. */
  private checkListing(): void {
    if (this.options.mostValues !== undefined) return;
    const counters = this.inquiries
      .filter(({ question }) => question.statistic === "distribution")
      .flatMap((inquiry) => Object.values(this.counters.get(inquiry)!));
    const values = counters.reduce((sum, counter) => sum + this.run.counts[counter]!.size, 0);
    if (values > LIMITS.listedValues) refuseManyValues(LIMITS.listedValues);
  }

  /** By horizon. */
  findings(inquiry: Inquiry, confidence: Confidence): Finding[] {
    if (inquiry.question.statistic === "distribution") this.checkListing();
    const { souls, counts } = this.run;
    const { maxLives: lives, mostValues = Infinity } = this.options;
    const { born, now, ended, open } = this.counters.get(inquiry)!;
    const present = this.samplesOf(inquiry, now);
    const past = this.samplesOf(inquiry, ended);
    const estimateFrom = (counted: Sample, alive = 0, soFar?: Sample) => {
      const range = this.ranges.get(inquiry) ?? UNKNOWN;
      return estimate(
        inquiry,
        { souls, counted, outliving: { alive, souls, lives }, soFar, range },
        { ...confidence, mostValues },
      );
    };
    if (open !== undefined) return [estimateFrom(past.get(0) ?? new Sample(), counts[open]!.total, present.get(0))];

    let earlier = new Sample();
    let life = 0;
    return (inquiry.horizons as number[]).map((horizon) => {
      for (; life < horizon; life++) if (past.has(life)) earlier = Sample.of(earlier, past.get(life)).compacted();
      const rolled =
        horizon === 0 ? this.samplesOf(inquiry, born).get(0) : present.get(inquiry.horizons.length > 1 ? horizon : 0);
      return estimateFrom(rolled && earlier.size === 0 ? rolled : Sample.of(rolled, earlier));
    });
  }
}

const hasEnded = (yes: boolean) => binary(yes ? "ne" : "eq", read(FATE), constant(0));
