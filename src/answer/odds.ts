import { questionOf } from "../language/build-question.js";
import { catalogueOf, subjectsIn } from "../system/catalogue.js";
import { outlineOf } from "../system/outline.js";
import type { System } from "../system/system.js";
import type { Answer } from "./answer.js";
import { ask } from "./ask.js";
import { type AskOptions, checkOptions } from "./options.js";

export interface OddsOptions extends AskOptions {
  lives?: number | undefined;
}

const SUMMARIES = { event: "chance", truth: "mean", number: "mean", choice: "distribution" } as const;

/** At a glance: `alive` and each fate; each mark at least once; each state's mean among the living; each record's mean. */
export async function odds(system: System, options: OddsOptions = {}): Promise<Answer[]> {
  checkOptions(options);
  const subjects = subjectsIn(catalogueOf(outlineOf(system), { marks: "once", lists: "mean" }));
  const questions = subjects.map((subject) => questionOf(SUMMARIES[subject.holds], subject, options.lives ?? 1));
  return (await ask(system, questions, options)).map((answer, index) => {
    const { kind, name, label, aspect } = subjects[index]!;
    if (kind === "alive" || kind === "lives") return answer;
    return { ...answer, kind, name, label, ...((aspect.list ?? aspect.isDeck) && { aspect }) };
  });
}
