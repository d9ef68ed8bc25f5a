import { BUDGETS } from "../exact/costs.js";
import { atHorizon, mentionOf, nameFor, questionOf } from "../language/build-question.js";
import { textAt } from "../language/diagnostic.js";
import { aimUnder, applyChanges } from "../language/settings.js";
import type { Change, Question } from "../language/syntax.js";
import { wordingFor } from "../language/wording.js";
import { isEver, type LoweredQuestion } from "../lower/lowered-question.js";
import { lowerQuestions, type QuestionRequest } from "../lower/questions.js";
import type { Played } from "../play/played.js";
import type { Program } from "../program/program.js";
import type { System } from "../system/system.js";
import { groupedBy } from "../text/lists.js";
import { type Answer, type Finding, infiniteFinding, isHeldOpen, TIE, withCaveat } from "./answer.js";
import { type AskOptions, DEFAULTS } from "./options.js";
import type { Sampler } from "./simulated/sampler.js";
import { solve } from "./solved/solve.js";

/** What a question changes. An aim is answered under its own best play. */
export const changesOf = (question: Question): Change[] =>
  question.seeks ? [...question.changes, { name: nameFor("play"), aim: question }] : question.changes;

/** Past this, an aim's fraction is too long to try for unasked. */
const FEW_STATES = 20_000;
const PILOT_SOULS = 2_000;

/** Alike for questions under the same settings and the same way of playing. */
export function settingsKey({ rules, changes }: System, question: Question): string {
  const all = [...changes, ...changesOf(question)];
  const settings = [...applyChanges(rules, all)].map(([name, { place }]) => `${name}=${textAt(place)}`);
  return [question.seeks, aimUnder(rules, all)?.text, ...settings.toSorted()].join("\n");
}

/** The indexes of the requests that share each combination of settings, and one way of playing. */
export const bySettings = (system: System, requests: QuestionRequest[]): number[][] => [
  ...groupedBy(requests.keys(), (index) => settingsKey(system, requests[index]!.question)).values(),
];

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
    /** Tells its settings from others' in `options.solved`. */
    private readonly key = "",
  ) {
    ({ program: this.program, queries: this.queries } = lowerQuestions(played, requests));
  }

  /** Solves what it can of the rest, within the method's budget or else `work`. Call before `roll`. */
  solve(work = this.options.work): this {
    const { method = "auto" } = this.options;
    if (method === "simulate") return this;
    const unsolved = this.queries.filter((query) => !this.exact.has(query));
    const isAim = this.queries[0]?.question.seeks !== undefined;
    const { best } = this.played;
    if (isAim && best) {
      for (const query of unsolved) this.exact.set(query, [this.findingOfAim(query, best)]);
      return this;
    }
    // An aim is exact or refused.
    this.solveSome(
      unsolved,
      work ?? BUDGETS[isAim && method !== "exact" ? "trial" : method],
      isAim || method === "exact",
    );
    return this;
  }

  private solveSome(queries: LoweredQuestion[], work: number, insist: boolean): void {
    const { fractions, signal, onSolving, solved: byRules } = this.options;
    const { rules } = this.played.symbols;
    const solved = byRules && (byRules.get(rules) ?? byRules.set(rules, new Map()).get(rules)!);
    const onWork = (states: number) => {
      signal?.throwIfAborted();
      onSolving?.(states);
    };
    const solveNow = () => {
      const found = solve(this.program, queries, { work, insist, fractions, onWork });
      return queries.map((query) => found.get(query));
    };
    const key =
      solved &&
      [this.key, work, ...queries.map(({ question, horizons }) => `${question.text} ${horizons.join()}`)].join("\n");
    const findings = (key && solved.get(key)) || solveNow();
    if (key) solved.set(key, findings);
    for (const [index, query] of queries.entries()) if (findings[index]) this.exact.set(query, findings[index]);
  }

  /** Where a first few souls outlive the simulation, so that dice would give only bounds, solves with a larger budget. */
  async solveWhatDiceCannot(): Promise<void> {
    const { method = "auto", work, workIfBounded = BUDGETS.bounded, souls = Infinity } = this.options;
    const open = this.queries.filter((query) => isEver(query) && !this.exact.has(query));
    if (method !== "auto" || work !== undefined || open.length === 0) return;
    const pilot = await this.samplerOf(open);
    await pilot.run.extendTo(Math.min(souls, PILOT_SOULS), { signal: this.options.signal });
    const isBounded = (query: LoweredQuestion) =>
      pilot.findings(query, { tail: 0.025, isStrict: false }).some(isHeldOpen);
    // Each number of lives is then a state of its own, and for souls that never end there is no last one.
    const listsLives = ({ question: { statistic, subject } }: LoweredQuestion) =>
      statistic !== "chance" &&
      statistic !== "mean" &&
      subject.kind === "name" &&
      ["lives", "adventures"].includes(subject.name.key);
    const isEndless = open.some(listsLives) && this.someNeverEnd();
    this.solveSome(
      open.filter((query) => isBounded(query) && !(isEndless && listsLives(query))),
      workIfBounded,
      false,
    );
  }

  /** False also if that is not quickly known. */
  private someNeverEnd(): boolean {
    const question = questionOf("chance", { subject: mentionOf("alive") }, "ever");
    const batch = new QuestionBatch(this.played, [{ question }], { fractions: false }).solve();
    return batch.isExact(0) && (batch.answers(0)[0]!.value ?? 0) > TIE;
  }

  private async samplerOf(queries: LoweredQuestion[]): Promise<Sampler> {
    const { seed = DEFAULTS.seed, maxLives = DEFAULTS.maxLives, passes, mostValues } = this.options;
    // Loaded late, since exact answers need neither the assembler nor the statistics.
    const { Sampler } = await import("./simulated/sampler.js");
    return new Sampler(this.program, queries, { seed, maxLives, passes, mostValues });
  }

  /** The value is known. Solving the rules as they are then played adds its fraction, or proves that it is 0 or 1. */
  private findingOfAim(query: LoweredQuestion, { value, states, isCut }: NonNullable<Played["best"]>): Finding {
    if (!Number.isFinite(value)) return { ...infiniteFinding(value), share: 1 };
    const { fractions } = this.options;
    const isExtreme = query.question.statistic === "chance" && (value < TIE || value > 1 - TIE);
    const work = fractions ? BUDGETS.trial : isExtreme ? BUDGETS.auto : BUDGETS.playedFraction;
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
    this.sampler ??= await this.samplerOf(this.queries.filter((query) => !this.exact.has(query)));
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
    const { play, symbols } = this.played;
    const wording = wordingFor(symbols.rules, [question.text, play?.how === "best" ? play.aim : ""]);
    return (exact ?? rolled()).map(({ share, ...finding }, at) => ({
      question: question.from === undefined ? question.text : atHorizon(question, Number(horizons[at]), true).text,
      statistic: question.statistic,
      after: horizons[at]!,
      ...about,
      method: exact ? "exact" : "simulated",
      ...finding,
      population: query.population,
      ...(play && { play }),
      ...wording,
      share,
      ...(!exact && { souls: this.souls, seed: this.sampler!.run.seed }),
    }));
  }
}
