import { type Answer, isHeldOpen, withCaveat } from "./answer.js";
import type { QuestionBatch } from "./batch.js";

const FIRST_LOOK = 2 ** 14;
const MOST_SOULS = 2 ** 30;
const MOST_REBIRTHS = 2e10;

/** The soul counts at which a sequential run looks at its intervals: doubling, up to `most`. */
export function looksUpTo(most: number): number[] {
  const looks: number[] = [];
  for (let souls = FIRST_LOOK; souls < most; souls *= 2) looks.push(souls);
  return [...looks, most];
}

function halfWidth({ low, high, distribution }: Answer): number {
  if (distribution?.length) return distribution.reduce((widest, one) => Math.max(widest, (one.high - one.low) / 2), 0);
  return low === undefined || high === undefined ? Infinity : (high - low) / 2;
}

/** Rolls until every interval is narrow enough, and gives the answers to the first `count` requests. */
export async function rollToPrecision(
  batch: QuestionBatch,
  count: number,
  precision: number,
  most = MOST_SOULS,
): Promise<Answer[][]> {
  let answers: Answer[][] = [];
  let wide: Answer[] = [];
  for (const souls of looksUpTo(most)) {
    await batch.roll(souls);
    answers = Array.from({ length: count }, (_, index) => batch.answers(index));
    wide = answers.flat().filter((answer) => answer.method === "simulated" && halfWidth(answer) > precision);
    const isHopeless = (answer: Answer) =>
      isHeldOpen(answer) && halfWidth(answer) > precision + 1 / Math.sqrt(souls * answer.share);
    if (wide.every(isHopeless) || batch.rebirths > MOST_REBIRTHS / 2) break;
  }
  const explained = (answer: Answer) =>
    withCaveat(answer, isHeldOpen(answer) ? { code: "needs-lives" } : { code: "soul-cap", souls: batch.souls });
  const unmet = new Set(wide);
  return answers.map((curve) => curve.map((answer) => (unmet.has(answer) ? explained(answer) : answer)));
}
