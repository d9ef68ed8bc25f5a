import { textAt } from "../language/diagnostic.js";
import { applyChanges } from "../language/settings.js";
import type { Question } from "../language/syntax.js";
import { checked, type Lowered } from "../program/lower/lower.js";
import { type Answer, type Finding, withCaveat } from "./answer.js";
import { Inquirer } from "./inquirer.js";
import type { Inquiry } from "./inquiry.js";
import { type AskOptions, DEFAULTS } from "./options.js";
import type { Sampler } from "./sampler.js";
import { worded } from "./say-causes.js";
import { solve, WORK } from "./solve.js";
import type { System } from "./system.js";

/** A question, at its own horizon unless `horizons` (rising) are given. */
export interface Request {
  question: Question;
  horizons?: number[] | undefined;
}

/** The indexes of the requests that share each combination of settings. */
export function bySettings({ rules, changes }: System, requests: Request[]): number[][] {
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
export class Sitting {
  private readonly inquirer: Inquirer;
  private readonly inquiries: Inquiry[];
  private readonly exact = new Map<Inquiry, Finding[]>();
  private sampler: Sampler | undefined;

  constructor(
    lowered: Lowered,
    requests: Request[],
    private readonly options: AskOptions,
  ) {
    const inquirer = (this.inquirer = new Inquirer(lowered));
    const inquire = ({ question, horizons }: Request) =>
      inquirer.inquire(question, horizons ?? (question.horizon === "ever" ? ["ever"] : [question.horizon]));
    this.inquiries = checked(lowered.work, () =>
      requests.map((request) => lowered.work.problems.attempt(() => inquire(request))!),
    );
  }

  /** Solves what it can of the rest, within the method's budget or else `work`. Call before `roll`. */
  solve(work = this.options.work): this {
    const { method = "auto", fractions } = this.options;
    if (method === "simulate") return this;
    const unsolved = this.inquiries.filter((inquiry) => !this.exact.has(inquiry));
    const options = { work: work ?? WORK[method], insist: method === "exact", fractions };
    for (const [inquiry, findings] of solve(this.inquirer.program, unsolved, options))
      this.exact.set(inquiry, findings);
    return this;
  }

  isExact(index: number): boolean {
    return this.exact.has(this.inquiries[index]!);
  }

  get needsDice(): boolean {
    return this.exact.size < this.inquiries.length;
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
    const { Sampler } = await import("./sampler.js");
    this.sampler ??= new Sampler(
      this.inquirer.program,
      this.inquiries.filter((inquiry) => !this.exact.has(inquiry)),
      { seed, maxLives, passes, mostValues },
    );
    await this.sampler.run.extendTo(souls, this.options);
  }

  /** One request's answers, by horizon. Given the chance that an interval may `miss`, they are fit for a verdict. */
  answers(index: number, miss?: number): Answer[] {
    const inquiry = this.inquiries[index]!;
    const { question, horizons, about } = inquiry;
    const exact = this.exact.get(inquiry);
    const rolled = () =>
      this.sampler!.findings(inquiry, { tail: (miss ?? 0.05) / 2, isStrict: miss !== undefined }).map((finding) =>
        this.options.fractions ? withCaveat(finding, { code: "no-fraction", because: "simulated" }) : finding,
      );
    return (exact ?? rolled()).map(({ share, ...finding }, at) =>
      worded({
        question: question.text,
        statistic: question.statistic,
        after: horizons[at]!,
        ...about,
        method: exact ? "exact" : "simulated",
        ...finding,
        counted: inquiry.counted(horizons[at]!),
        share,
        ...(!exact && { souls: this.souls, seed: this.sampler!.run.seed }),
      }),
    );
  }
}
