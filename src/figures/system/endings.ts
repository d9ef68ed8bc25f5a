import { type Answer, TIE } from "../../answer/answer.js";
import { ask } from "../../answer/ask.js";
import type { AskOptions } from "../../answer/options.js";
import { questionOf } from "../../language/build-question.js";
import type { Labelled, Question } from "../../language/syntax.js";
import { noteOf, reasonOf } from "../../output/causes.js";
import { subtitleOf } from "../../output/in-force.js";
import { outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { termsOf } from "../../text/words.js";
import { type Figure, pointOf } from "../figure.js";
import { noteOn } from "../note.js";
import { sayShort } from "../numbers.js";
import { ALIVE_COLOR, fateColor } from "../palette.js";
import { leaderOf } from "./fates.js";
import { figureCatalogue } from "./survey.js";

/** The long run: what becomes of souls if they go on dying. */
export interface Endings {
  never: Answer;
  fates: (Labelled & { color: number; answer: Answer })[];
  /** The mean number of rebirths rolled, if it was asked for and every soul ends. It takes a second, slower solve. */
  lives: Answer | undefined;
}

export async function endingsOf(system: System, options: AskOptions, withLives = false): Promise<Endings> {
  const { alive, fates, lives } = figureCatalogue(outlineOf(system));
  const chances = [alive, ...fates].map((subject) => questionOf("chance", subject, "ever"));
  const answersTo = (questions: Question[]) => ask(system, questions, { ...options, fractions: false });
  const [never, ...answers] = await answersTo(chances);
  const allEnd = (never!.value ?? 1) < TIE;
  const [mean] = withLives && allEnd ? await answersTo([questionOf("mean", lives, "ever")]) : [];
  const ends = fates.map(({ name, label }, index) => ({
    name,
    label,
    color: fateColor(index),
    answer: answers[index]!,
  }));
  return { lives: mean, never: never!, fates: ends };
}

export function endingsFigure(system: System, { never, fates }: Endings): Figure {
  const rows = [...fates, { label: "Never ends", color: ALIVE_COLOR, answer: never }].filter(
    ({ answer }, index) => index < fates.length || answer.value !== 0,
  );
  const { souls } = termsOf(system.rules);
  const commonest = rows.length > 1 ? leaderOf(rows.slice(0, fates.length), ({ answer }) => answer) : undefined;
  const note = noteOf(never) ?? reasonOf(never);
  return {
    kind: "bars",
    id: "endings",
    title: `How ${souls} end in the long run`,
    finding: commonest && `Sooner or later, ${sayShort(commonest.answer)} end with “${commonest.label}”`,
    subtitle: subtitleOf(system),
    note: [noteOn(rows.map(({ answer }) => answer)), note].filter(Boolean).join(" "),
    xLabel: "Fate",
    valueLabel: `Share of all ${souls}`,
    unit: "chance",
    series: [
      { label: "Chance", points: rows.map(({ label, color, answer }) => ({ ...pointOf(label, answer), color })) },
    ],
  };
}
