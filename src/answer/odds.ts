import { callOf, numberOf, operationOf, questionOf } from "../language/build-question.js";
import { catalogueOf, type Subject, subjectsIn } from "../system/catalogue.js";
import { outlineOf } from "../system/outline.js";
import type { System } from "../system/system.js";
import type { Answer } from "./answer.js";
import { ask } from "./ask.js";
import { type AskOptions, checkOptions } from "./options.js";

export interface OddsOptions extends AskOptions {
  lives?: number | "ever" | undefined;
}

const SUMMARIES = { event: "chance", truth: "chance", number: "mean", choice: "distribution" } as const;

/** In the long run few may be alive, so a state counts every soul as it ends. A record belongs to one life, so it is totalled. */
function inTheLongRun(one: Subject): Subject[] {
  if (one.kind === "state") return [{ ...one, given: undefined }];
  if (one.kind !== "record") return [one];
  const total = callOf("total", one.subject);
  if (one.holds === "truth") return [{ ...one, subject: operationOf(total, ">", numberOf(0)) }];
  return one.holds === "choice" ? [] : [{ ...one, subject: total }];
}

/** At a glance: `alive` and each fate; each mark at least once; each state's mean among the living; each record's mean. */
export async function odds(system: System, options: OddsOptions = {}): Promise<Answer[]> {
  const { lives = 1, ...rest } = options;
  checkOptions({ ...options, lives: lives === "ever" ? undefined : lives });
  const all = subjectsIn(catalogueOf(outlineOf(system), { marks: "once", lists: "mean" }));
  const subjects = lives === "ever" ? all.flatMap(inTheLongRun) : all;
  const questions = subjects.map((subject) => questionOf(SUMMARIES[subject.holds], subject, lives));
  return (await ask(system, questions, rest)).map((answer, index) => {
    const { kind, name, label, aspect } = subjects[index]!;
    if (kind === "alive" || kind === "lives") return answer;
    return { ...answer, kind, name, label, ...((aspect.list ?? aspect.isDeck) && { aspect }) };
  });
}
