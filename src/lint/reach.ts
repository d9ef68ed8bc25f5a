import type { DiceOptions } from "../answer/options.js";
import type { Place } from "../language/diagnostic.js";
import { namedOf, type Rules } from "../language/syntax.js";
import type { Probe } from "../lower/symbols.js";
import { count, isConstant, read } from "../program/build.js";
import { eachStep, stepsOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { exploreAll, isCut, type LintCase, rollSample, SAMPLE, valueIn } from "./case.js";
import type { LintFinding } from "./finding.js";

const FIRST_SAMPLE = 4_096;
const BATCH = 40;

/** Which rows, branches and `end`s some soul can reach, over all the cases tried. */
export class Reach {
  private readonly probes = new Map<string, Probe>();
  private readonly reached = new Set<string>();
  private readonly unproved = new Set<string>();

  constructor(private readonly options: DiceOptions) {}

  async search(lintCase: LintCase): Promise<void> {
    const { probes, slots } = lintCase.lowered.symbols;
    const variableOf = (key: string) => slots.get(key)!.variable;
    const possible = new Set<number>();
    eachStep(
      stepsOf(lintCase.program),
      (step) => step.do === "set" && isConstant(step.value, 1) && possible.add(step.variable),
    );
    const places = [...probes].filter(([, { kind }]) => kind !== "stand-in");
    for (const [key, probe] of places) this.probes.set(key, probe);
    const pending = () =>
      places.map(([key]) => key).filter((key) => !this.reached.has(key) && possible.has(variableOf(key)));

    // A few souls find most places far sooner than a proof would.
    if (pending().length > 4) await this.sample(lintCase, pending(), FIRST_SAMPLE);
    const doubtful: string[] = [];
    for (const keys = pending(); keys.length > 0;) {
      const batch = keys.splice(0, BATCH);
      const watched = batch.map(variableOf);
      const chain = lintCase.chain(lintCase.slice(watched), watched);
      if (!exploreAll(chain) || isCut(chain)) doubtful.push(...batch);
      for (const key of batch)
        if (upTo(chain.observations.size).some((observation) => valueIn(chain, observation, variableOf(key))))
          this.reached.add(key);
    }
    const unsettled = doubtful.filter((key) => !this.reached.has(key));
    if (unsettled.length > 0) await this.sample(lintCase, unsettled, this.options.souls ?? SAMPLE.souls);
    for (const key of unsettled) this.unproved.add(key);
  }

  /** Each `usually` that some of a few souls find not to be open, unless an earlier case showed that. */
  async standIns(lintCase: LintCase): Promise<LintFinding[]> {
    const unseen = [...lintCase.lowered.symbols.probes].filter(
      ([key, { kind }]) => kind === "stand-in" && !this.reached.has(key),
    );
    if (unseen.length > 0)
      await this.sample(
        lintCase,
        unseen.map(([key]) => key),
        FIRST_SAMPLE,
      );
    const remark = { detail: { code: "stand-in" }, severity: "remark", kind: "stand-in", basis: "proved" } as const;
    return unseen
      .filter(([key]) => this.reached.has(key))
      .map(([, { place }]) => ({ ...remark, place, cases: [lintCase.name] }));
  }

  private async sample({ lowered: { program, symbols } }: LintCase, keys: string[], souls: number): Promise<void> {
    const counts = (first: number) =>
      keys.map((key, index) => count(first + index, read(symbols.slots.get(key)!.variable)));
    const counted = {
      ...program,
      setup: [...program.setup, ...counts(keys.length)],
      after: [...program.after, ...counts(0)],
    };
    const plan = { program: counted, lives: SAMPLE.lives, byLife: [...keys, ...keys].map(() => false) };
    // Errors are reported elsewhere. One cuts the sample short, and the proof that follows makes up for it.
    const { run } = await rollSample(plan, souls, this.options);
    run.counts.forEach((counter, index) => counter.total > 0 && this.reached.add(keys[index % keys.length]!));
  }

  findings(rules: Rules): LintFinding[] {
    const remark = (what: "row" | "branch" | "fate", place: Place, keys: string[]): LintFinding => {
      const isProved = !keys.some((key) => this.unproved.has(key));
      const sample = isProved ? undefined : { souls: this.options.souls ?? SAMPLE.souls, lives: SAMPLE.lives };
      const basis = isProved ? "proved" : "sampled";
      return {
        detail: { code: "unreached", what, sample },
        place,
        severity: "remark",
        kind: "unreached",
        basis,
        cases: [],
      };
    };
    const probes = [...this.probes];
    const places = probes.flatMap(([key, { kind, place }]) =>
      kind === "end" || kind === "stand-in" || this.reached.has(key) ? [] : [remark(kind, place, [key])],
    );
    const fates = namedOf(rules, "fate").flatMap(({ name }) => {
      const ends = probes.filter(([, { fate }]) => fate === name.key).map(([key]) => key);
      return ends.some((key) => this.reached.has(key)) ? [] : [remark("fate", name.place, ends)];
    });
    return [...places, ...fates];
  }
}
