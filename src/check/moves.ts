import type { Answer } from "../answer/answer.js";
import type { Question } from "../language/syntax.js";
import { type Gap, meanOf, meansDiffer, type Measurement } from "./measurement.js";
import { isChance, type Metric } from "./metrics.js";

/** A figure that differs between two sets of rules. */
export interface Move extends Pick<Metric, "kind" | "name" | "label" | "aspect"> {
  question: string;
  lives: number;
  /** A chance, or a mean; `null` where no soul is counted. */
  measure: "chance" | "mean";
  before: number | null;
  after: number | null;
  /** The biggest change in the chance of anything about it. Moves are ranked by this. */
  size: number;
  /** Whether it is more than dice can explain. */
  isReal: boolean;
  method: "exact" | "simulated";
  evidence: {
    /** The event whose chance moved most. Absent where only a mean is known. */
    gap?: Pick<Gap, "event" | "before" | "after"> & { error: number };
    /** Two standard errors of `after`. */
    error: number;
    /** For a chance, where it is known: whether it was, and is, exactly 0 or 1. */
    wasAbsolute?: boolean | undefined;
    isAbsolute?: boolean | undefined;
  };
}

/** Two standard errors of a chance in these measurements. */
const errorOf = (chance: number, ...measurements: Measurement[]) =>
  Math.max(
    ...measurements.map(({ souls = Infinity, share }) => 2 * Math.sqrt((chance * (1 - chance)) / (souls * share)) || 0),
  );

function meanError(measurement: Measurement): number {
  const squares = meanOf({
    ...measurement,
    points: measurement.points.map(([value, atMost]) => [value * value, atMost]),
  });
  return (
    2 *
      Math.sqrt(
        Math.max(0, squares - meanOf(measurement) ** 2) / ((measurement.souls ?? Infinity) * measurement.share),
      ) || 0
  );
}

const headOf = (metric: Metric, { text, horizon }: Question) => ({
  kind: metric.kind,
  name: metric.name,
  label: metric.label,
  aspect: metric.aspect,
  question: text,
  lives: Number(horizon),
  measure: isChance(metric) || metric.holds === "truth" ? ("chance" as const) : ("mean" as const),
});

const valueOf = (measurement: Measurement) =>
  measurement.chance ?? (measurement.points.length > 0 ? meanOf(measurement) : null);

/** The move between two measurements. `means` stand in for their own, where those are known better. */
export function moveBetween(
  metric: Metric,
  question: Question,
  [was, now]: [Measurement, Measurement],
  gap: Gap,
  [before, after]: [number | null, number | null] = [valueOf(was), valueOf(now)],
): Move {
  return {
    ...headOf(metric, question),
    before,
    after,
    size: Math.abs(gap.after - gap.before),
    isReal: gap.isReal,
    method: was.souls === undefined && now.souls === undefined ? "exact" : "simulated",
    evidence: {
      gap: { event: gap.event, before: gap.before, after: gap.after, error: errorOf(gap.after, was, now) },
      error: isChance(metric) ? errorOf(after ?? 0, was, now) : Math.max(meanError(was), meanError(now)),
      wasAbsolute: was.isAbsolute,
      isAbsolute: now.isAbsolute,
    },
  };
}

/** A saved mean comes without its distribution, so its move is sized by the mean itself. `null` stands for no soul counted. */
export function moveOfMean(
  metric: Metric,
  question: Question,
  before: number | null,
  answer: Answer,
): Move | undefined {
  const after = answer.value ?? null;
  const move = {
    ...headOf(metric, question),
    before,
    after,
    isReal: true,
    method: answer.method,
    evidence: { error: 0 },
  };
  if (before === null ? answer.share > 0 : answer.method === "exact" && answer.share === 0)
    return { ...move, size: answer.share };
  if (before === null || after === null || !meansDiffer({ value: before }, answer, 8)) return undefined;
  return { ...move, size: Math.abs(after - before) / (Math.abs(after) + Math.abs(before) + 1) };
}

export const biggestFirst = (a: { size: number }, b: { size: number }): number => Math.round((b.size - a.size) * 1e12);
