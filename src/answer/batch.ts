import { BUDGETS } from "../exact/costs.js";
import { textAt } from "../language/diagnostic.js";
import { applyChanges } from "../language/settings.js";
import type { LoweredQuestion } from "../lower/lowered-question.js";
import { lowerQuestions, type QuestionRequest } from "../lower/questions.js";
import type { Lowered } from "../lower/symbols.js";
import type { Program } from "../program/program.js";
import type { System } from "../system/system.js";
import { type Answer, type Finding, withCaveat } from "./answer.js";
import { type AskOptions, DEFAULTS } from "./options.js";
import type { Sampler } from "./simulated/sampler.js";
import { solve } from "./solved/solve.js";

/** The indexes of the requests that share each combination of settings. */
export function bySettings({ rules, changes }: System, requests: QuestionRequest[]): number[][] {
  const groups = new Map<string, number[]>();
  requests.forEach(({ question }, index) => {
    const settings = [...applyChanges(rules, [...changes, ...question.changes])].map(
      ([name, { place }]) => `${name}=${textAt(place)}`,
    );
    const key = settings.toSorted().join("\n");
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(index);
  });
  return [...groups.values()];
}

/** Questions about one set of rules and settings. What can be solved is solved at once; the rest share one simulation. */
export class QuestionBatch {
  private readonly program: Program;
  private readonly queries: LoweredQuestion[];
  private readonly exact = new Map<LoweredQuestion, Finding[]>();
  private sampler: Sampler | undefined;

  constructor(
    lowered: Lowered,
    requests: QuestionRequest[],
    private readonly options: AskOptions,
  ) {
    ({ program: this.program, queries: this.queries } = lowerQuestions(lowered, requests));
  }

  /** Solves what it can of the rest, within the method's budget or else `work`. Call before `roll`. */
  solve(work = this.options.work): this {
    const { method = "auto", fractions } = this.options;
    if (method === "simulate") return this;
    const unsolved = this.queries.filter((query) => !this.exact.has(query));
    const options = { work: work ?? BUDGETS[method], insist: method === "exact", fractions };
    for (const [query, findings] of solve(this.program, unsolved, options)) this.exact.set(query, findings);
    return this;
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
      share,
      ...(!exact && { souls: this.souls, seed: this.sampler!.run.seed }),
    }));
  }
}
