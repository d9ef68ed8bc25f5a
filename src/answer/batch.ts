import { BUDGETS } from "../exact/costs.js";
import { nameFor } from "../language/build-question.js";
import { textAt } from "../language/diagnostic.js";
import { aimUnder, applyChanges } from "../language/settings.js";
import type { Change, Question } from "../language/syntax.js";
import type { LoweredQuestion } from "../lower/lowered-question.js";
import { lowerQuestions, type QuestionRequest } from "../lower/questions.js";
import type { Played } from "../play/played.js";
import type { Program } from "../program/program.js";
import type { System } from "../system/system.js";
import { groupedBy } from "../text/lists.js";
import { type Answer, type Finding, infiniteFinding, TIE, withCaveat } from "./answer.js";
import { type AskOptions, DEFAULTS } from "./options.js";
import type { Sampler } from "./simulated/sampler.js";
import { solve } from "./solved/solve.js";

/** What a question changes. An aim is answered under its own best play. */
export const changesOf = (question: Question): Change[] =>
  question.seeks ? [...question.changes, { name: nameFor("play"), aim: question }] : question.changes;

/** Past this, an aim's fraction is too long to try for unasked. */
const FEW_STATES = 20_000;

/** The indexes of the requests that share each combination of settings, and one way of playing. */
export function bySettings({ rules, changes }: System, requests: QuestionRequest[]): number[][] {
  const keyOf = (index: number) => {
    const { question } = requests[index]!;
    const all = [...changes, ...changesOf(question)];
    const settings = [...applyChanges(rules, all)].map(([name, { place }]) => `${name}=${textAt(place)}`);
    return [question.seeks, aimUnder(rules, all)?.text, ...settings.toSorted()].join("\n");
  };
  return [...groupedBy(requests.keys(), keyOf).values()];
}

/** Questions about one set of rules and settings. What can be solved is solved at once; the rest share one simulation. */
export class QuestionBatch {
  private readonly program: Program;
  private readonly queries: LoweredQuestion[];
  private readonly exact = new Map<LoweredQuestion, Finding[]>();
  private sampler: Sampler | undefined;

  constructor(
    private readonly played: Played,
    requests: QuestionRequest[],
    private readonly options: AskOptions,
  ) {
    ({ program: this.program, queries: this.queries } = lowerQuestions(played, requests));
  }

  /** Solves what it can of the rest, within the method's budget or else `work`. Call before `roll`. */
  solve(work = this.options.work): this {
    const { method = "auto", fractions } = this.options;
    if (method === "simulate") return this;
    const unsolved = this.queries.filter((query) => !this.exact.has(query));
    const isAim = this.queries[0]?.question.seeks !== undefined;
    const { best } = this.played;
    if (isAim && best) {
      for (const query of unsolved) this.exact.set(query, [this.findingOfAim(query, best)]);
      return this;
    }
    // An aim is exact or refused.
    const options = { work: work ?? BUDGETS[isAim ? "exact" : method], insist: isAim || method === "exact", fractions };
    for (const [query, findings] of solve(this.program, unsolved, options)) this.exact.set(query, findings);
    return this;
  }

  /** The value is known. Solving the rules as they are then played adds its fraction, or proves that it is 0 or 1. */
  private findingOfAim(query: LoweredQuestion, { value, states, isCut }: NonNullable<Played["best"]>): Finding {
    if (!Number.isFinite(value)) return { ...infiniteFinding(value), share: 1 };
    const { fractions } = this.options;
    const isExtreme = query.question.statistic === "chance" && (value < TIE || value > 1 - TIE);
    const work = fractions ? BUDGETS.exact : isExtreme ? BUDGETS.auto : BUDGETS.playedFraction;
    // What was cut could hide a better play, of which the rules as played know nothing.
    const mayBeBettered = isExtreme && isCut && value < 0.5 === (query.question.seeks === "highest");
    const isWorthIt = !mayBeBettered && (fractions || isExtreme || (fractions === undefined && states <= FEW_STATES));
    const [finding] =
      (isWorthIt && solve(this.program, [query], { work, insist: fractions === true, fractions }).get(query)) || [];
    if (typeof finding?.value === "number" && !finding.assumed) return finding;
    const doubt = isExtreme ? Number.EPSILON : 0;
    const within = (bound: number) => (isExtreme ? Math.min(1, Math.max(0, bound)) : bound);
    return { value: within(value), low: within(value - doubt), high: within(value + doubt), share: 1 };
  }

  isExact(index: number): boolean {
    return this.exact.has(this.queries[index]!);
  }

  get needsDice(): boolean {
    return this.exact.size < this.queries.length;
  }

  get souls(): number {
    return this.sampler?.run.souls ?? 0;
  }

  get rebirths(): number {
    return this.sampler?.run.rebirths ?? 0;
  }

  /** Brings the simulation up to `souls`. It can be called again only after a multiple of 8,192. */
  async roll(souls: number): Promise<void> {
    if (!this.needsDice) return;
    const { seed = DEFAULTS.seed, maxLives = DEFAULTS.maxLives, passes, mostValues } = this.options;
    // Loaded late, since exact answers need neither the assembler nor the statistics.
    const { Sampler } = await import("./simulated/sampler.js");
    this.sampler ??= new Sampler(
      this.program,
      this.queries.filter((query) => !this.exact.has(query)),
      { seed, maxLives, passes, mostValues },
    );
    await this.sampler.run.extendTo(souls, this.options);
  }

  /** One request's answers, by horizon. Given the chance that an interval may `miss`, they are fit for a verdict. */
  answers(index: number, miss?: number): Answer[] {
    const query = this.queries[index]!;
    const { question, horizons, about } = query;
    const exact = this.exact.get(query);
    const rolled = () =>
      this.sampler!.findings(query, { tail: (miss ?? 0.05) / 2, isStrict: miss !== undefined }).map((finding) =>
        this.options.fractions ? withCaveat(finding, { code: "no-fraction", because: "simulated" }) : finding,
      );
    return (exact ?? rolled()).map(({ share, ...finding }, at) => ({
      question: question.text,
      statistic: question.statistic,
      after: horizons[at]!,
      ...about,
      method: exact ? "exact" : "simulated",
      ...finding,
      population: query.population,
      ...(this.played.play && { play: this.played.play }),
      share,
      ...(!exact && { souls: this.souls, seed: this.sampler!.run.seed }),
    }));
  }
}
