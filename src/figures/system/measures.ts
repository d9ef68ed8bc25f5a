import type { Answer } from "../../answer/answer.js";
import { questionOf } from "../../language/build-question.js";
import type { Question } from "../../language/syntax.js";
import { sayPopulation } from "../../output/numbers.js";
import { saySubject } from "../../output/subjects.js";
import { eventsOf, type Subject } from "../../system/catalogue.js";
import { sayLives } from "../../text/words.js";
import type { Figure } from "../figure.js";
import { ALIVE_COLOR } from "../palette.js";
import { binOf, pointIn } from "./bins.js";
import { whomOf } from "./quantities.js";
import { isMade, type Survey, termsIn } from "./survey.js";

/** One number by which two sets of rules can be told apart. */
export interface Measure {
  kind: "fate" | "state" | "mark" | "record" | "lives";
  label: string;
  question: Question;
  /** What the number is, and whom it counts. */
  axis: string;
  who: string;
  unit: Figure["unit"];
  color?: number;
  /** Whether the survey could solve it. If not, trying again would only waste time. */
  isExact: boolean;
  /** The survey's own answer, if it asked this. */
  surveyed?: Answer | undefined;
}

/** That a state is true, or holds one choice, from its distribution. */
function shareOf(spread: Answer, { aspect: { choice = "yes" } }: Subject): Answer | undefined {
  const { x: _x, ...bounds } = pointIn(spread, binOf(choice), choice);
  return isMade(spread) ? { ...spread, statistic: "chance", ...bounds } : undefined;
}

export function measuresOf({ lives, terms, catalogue, alive, fates, states, marks, records }: Survey): Measure[] {
  const after = `after ${sayLives(lives, terms)}`;
  const ends = [{ subject: catalogue.alive, label: terms.alive, color: ALIVE_COLOR, curve: alive }, ...fates];
  const everyone = { who: `all ${terms.souls}`, unit: "chance" } as const;
  return [
    ...ends.map(({ subject, label, color, curve }): Measure => ({
      kind: "fate",
      label,
      color,
      question: questionOf("chance", subject, lives),
      axis: `Share of all ${terms.souls} ${after}`,
      ...everyone,
      surveyed: curve[lives],
      isExact: curve[0]!.method === "exact",
    })),
    ...states.flatMap(({ subject, label, holds, spread }) => {
      const common = { kind: "state", who: sayPopulation(spread[0]!), isExact: spread[0]!.method === "exact" } as const;
      const share = (name: string, event: Subject): Measure => ({
        ...common,
        label: name,
        question: questionOf("chance", event, lives),
        axis: `Share of ${whomOf(spread)} ${after}`,
        unit: "chance",
        surveyed: shareOf(spread[lives]!, event),
      });
      if (holds === "truth") return [share(label, subject)];
      if (holds === "choice") return eventsOf(subject).map((event) => share(saySubject(event, terms), event));
      const question = questionOf("mean", subject, lives);
      return [{ ...common, label, question, axis: `Mean ${after}`, unit: "number" } as const];
    }),
    ...marks.map(({ subject, label, curve }): Measure => ({
      kind: "mark",
      label,
      question: questionOf("chance", subject, lives),
      axis: `At least once in ${sayLives(lives, terms)}`,
      ...everyone,
      who: sayPopulation(curve[0]!),
      surveyed: curve[lives],
      isExact: curve[0]!.method === "exact",
    })),
    ...records
      .filter(({ means }) => means.length > 0)
      .map(({ subject, label, first, means }): Measure => {
        const [life, isTruth] = [Number(first?.after ?? 1), subject.holds === "truth"];
        return {
          kind: "record",
          label,
          question: questionOf(isTruth ? "chance" : "mean", subject, life),
          axis: `${isTruth ? "Share" : "Mean"} in ${terms.life} ${life}`,
          who: `${termsIn(means).souls} that recorded “${label}”`,
          unit: isTruth ? "chance" : "number",
          surveyed: first && means[life - 1],
          isExact: (first ?? means[0]!).method === "exact",
        };
      }),
    // This one still tells rules apart when every soul has ended by the last life.
    ...fates.slice(0, 1).map((): Measure => ({
      kind: "lives",
      label: saySubject(catalogue.lives, terms),
      question: questionOf("mean", catalogue.lives, lives),
      axis: terms.isParty ? `Mean ${after}` : `Mean, of at most ${lives}`,
      who: everyone.who,
      unit: "number",
      isExact: alive[0]!.method === "exact",
    })),
  ];
}
