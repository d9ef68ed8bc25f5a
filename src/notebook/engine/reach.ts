import { QuestionBatch } from "../../answer/batch.js";
import { callOf, mentionOf, numberOf, operationOf, questionOf } from "../../language/build-question.js";
import type { Question } from "../../language/syntax.js";
import type { Probe } from "../../lower/symbols.js";
import { lowerPlayed, type Played } from "../../play/played.js";
import { isConstant } from "../../program/build.js";
import { eachStep } from "../../program/walk.js";
import type { System } from "../../system/system.js";
import type { Dice, Reached } from "./jobs.js";
import { type JobContext, sharpen } from "./sharpen.js";

/** The margin has room for about three digits. */
const MOST_SOULS = 2 ** 17;

/** A probe's name cannot be typed, so no text could stand for this question. */
function questionOn({ name }: Probe, lives: number): Question {
  return questionOf("chance", { subject: operationOf(callOf("total", mentionOf(name)), ">", numberOf(0)) }, lives);
}

/** Each life begins by wiping its marks, which would lose the rows that were reached in setting the soul up. */
function keepingSetUp(played: Played): Played {
  const { symbols, program } = played;
  const probes = new Set([...symbols.probes.keys()].map((key) => symbols.slots.get(key)!.variable));
  const early = new Set<number>();
  eachStep(program.setup, (step) => {
    if (step.do === "set" && probes.has(step.variable) && isConstant(step.value, 1)) early.add(step.variable);
  });
  const life = program.life.filter(
    (step) => !(step.do === "set" && early.has(step.variable) && isConstant(step.value, 0)),
  );
  return { ...played, program: { ...program, life } };
}

/** For each row and `end` of the system's own file, the chance that a soul reaches it within `lives` lives. */
export async function reach(system: System, dice: Dice, context: JobContext<Reached[]>): Promise<Reached[]> {
  const lowered = keepingSetUp(lowerPlayed(system, [], "probes"));
  const probes = [...lowered.symbols.probes.values()]
    .filter(({ kind, place }) => (kind === "row" || kind === "end") && place.file === system.rules.sources[0]!.file)
    .toSorted((a, b) => a.place.line - b.place.line || a.place.column - b.place.column);
  const requests = probes.map((probe) => ({ question: questionOn(probe, dice.lives) }));
  const batch = new QuestionBatch(lowered, requests, { seed: dice.seed, ...context.options, fractions: false });
  let value: Reached[] = [];
  for await (const { answers, progress } of sharpen(
    batch,
    probes.length,
    Math.min(dice.souls, MOST_SOULS),
    context.options.signal,
  )) {
    value = probes.map(({ place, name }, index) => ({
      line: place.line,
      text: name.text,
      answer: answers[index]![0]!,
    }));
    if (progress < 1) context.tell({ value, progress });
  }
  return value;
}
