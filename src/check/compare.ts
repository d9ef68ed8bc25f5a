import type { Answer } from "../answer/answer.js";
import { ask } from "../answer/ask.js";
import { type AskOptions, checkOptions } from "../answer/options.js";
import { refuse } from "../language/diagnostic.js";
import { wordsOf } from "../language/wording.js";
import type { Play } from "../play/played.js";
import { outlineOf } from "../system/outline.js";
import type { System } from "../system/system.js";
import type { Worded } from "../text/words.js";
import { gapBetween, meansDiffer, measurementOf } from "./measurement.js";
import { figureOf, headlineOf, isChance, type Metric, metricsOf } from "./metrics.js";
import { biggestFirst, type Move, moveBetween } from "./moves.js";

export interface CompareOptions extends AskOptions {
  lives?: number | undefined;
}

/** One system against the first. */
export interface Comparison extends Worded {
  from: string;
  to: string;
  lives: number;
  /** If the first is a party, so that `lives` counts adventures. */
  party?: true;
  /** What really moved, biggest first, with the two answers behind each. */
  moves: (Move & { answers: [Answer, Answer] })[];
  /** Simulated figures that differ by no more than dice can explain. */
  noise: Move[];
  /** How many figures are the same. */
  unchanged: number;
  added: Metric[];
  removed: Metric[];
  /** How each side's decisions were made, if it has any. */
  plays: { from?: Play | undefined; to?: Play | undefined };
}

/** The chance that anything in a comparison is called real when it is noise. */
const MISS = 1e-3;

interface Measured {
  metric: Metric;
  whole: Answer;
  headline: Answer;
}

/** By the kind of each metric and its question. `alive` comes first. */
async function measure(system: System, options: CompareOptions): Promise<Map<string, Measured>> {
  const { lives = 1 } = options;
  const metrics = metricsOf(outlineOf(system), lives > 1 ? "once" : "last");
  const questions = metrics.flatMap((metric) => [
    figureOf(metric, lives),
    ...(isChance(metric) ? [] : [headlineOf(metric, lives)]),
  ]);
  const answers = await ask(system, questions, { fractions: false, ...options });
  const byQuestion = new Map(answers.map((answer) => [answer.question, answer]));
  return new Map(
    metrics.map((metric) => {
      const whole = byQuestion.get(figureOf(metric, lives).text)!;
      return [
        `${metric.kind} ${whole.question}`,
        { metric, whole, headline: byQuestion.get(headlineOf(metric, lives).text)! },
      ];
    }),
  );
}

/** What differs between the first system and each of the others, after some lives. */
export async function compare(systems: readonly System[], options: CompareOptions = {}): Promise<Comparison[]> {
  checkOptions(options);
  const [first, ...others] = systems;
  if (!first || others.length === 0)
    refuse("A comparison needs at least two systems.", undefined, "For example, `bardo compare vats vats@softball`.");
  const before = await measure(first, options);
  const comparisons: Comparison[] = [];
  for (const other of others) {
    const after = await measure(other, options);
    const onlyIn = (these: typeof before, those: typeof before) =>
      [...these].filter(([key]) => !those.has(key)).map(([, { metric }]) => metric);
    const result: Comparison = {
      from: first.name,
      to: other.name,
      lives: options.lives ?? 1,
      ...(first.rules.party && { party: true }),
      ...wordsOf(first.rules),
      moves: [],
      noise: [],
      unchanged: 0,
      added: onlyIn(after, before),
      removed: onlyIn(before, after),
      plays: { from: aliveIn(before).play, to: aliveIn(after).play },
    };
    const survivalMove = Math.abs(aliveIn(before).value! - aliveIn(after).value!);
    for (const [key, was] of before) {
      const now = after.get(key);
      if (!now) continue;
      const [a, b] = [measurementOf(was.whole), measurementOf(now.whole)];
      // A small change in who is counted is worth no line where the change in survival accounts for it.
      const gap = gapBetween(
        a,
        b,
        MISS / before.size,
        (now.metric.kind !== "state" && Math.abs(a.share - b.share) > Math.min(0.01, 2 * survivalMove + 1e-9)) ||
          (a.share === 0) !== (b.share === 0),
      );
      gap.isReal ||= !isChance(now.metric) && meansDiffer(was.headline, now.headline, 4.5);
      const move = moveBetween(now.metric, headlineOf(now.metric, result.lives), [a, b], gap, [
        was.headline.value ?? null,
        now.headline.value ?? null,
      ]);
      if (move.isReal) result.moves.push({ ...move, answers: [was.headline, now.headline] });
      else if (move.method === "simulated" && move.size > 0) result.noise.push(move);
      else result.unchanged++;
    }
    result.moves.sort(biggestFirst);
    comparisons.push(result);
  }
  return comparisons;
}

const aliveIn = (measured: Map<string, Measured>): Answer => [...measured.values()][0]!.whole;
