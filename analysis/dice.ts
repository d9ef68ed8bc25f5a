import { type Answer, curves, noteOn, pointsByLife, type Series, type System } from "bardo";

// Exact curves, each with a Monte Carlo run of the same rules to check it.

export const SOULS = 500_000;

/** Everything rolled so far. Only an interval of some width can hold or miss the exact answer. */
export const rolledSoFar = { rebirths: 0, intervals: 0, held: 0 };

let runs = 0;

/** Curves run from life 0. */
export interface Checked {
  label: string;
  exact: Answer[];
  rolled: Answer[];
}

/** For each question, its curve by both methods. */
async function check(label: string, system: System, questions: string[], lives: number): Promise<Checked[]> {
  const exact = await curves(system, questions, { lives, from: 0, method: "exact" });
  // A seed for each run, so that the runs are independent of one another.
  const dice = { lives, from: 0, method: "simulate", souls: SOULS, seed: ++runs } as const;
  const [alive, ...rolled] = await curves(system, ["chance(alive)", ...questions], dice);

  // Those alive after one life roll the next.
  rolledSoFar.rebirths += alive!.slice(0, -1).reduce((sum, { value }) => sum + Math.round(value! * SOULS), 0);
  const truths = exact.flat();
  rolled.flat().forEach(({ low, high }, index) => {
    const { value, statistic } = truths[index]!;
    const isCertain = statistic === "chance" && (value === 0 || value === 1);
    if (typeof value !== "number" || low === undefined || high === undefined || low === high || isCertain) return;
    rolledSoFar.intervals++;
    if (low <= value && value <= high) rolledSoFar.held++;
  });
  return questions.map((_, index) => ({ label, exact: exact[index]!, rolled: rolled[index]! }));
}

/** For each question, a curve for each of the labelled systems. */
export async function checkEach(systems: [string, System][], questions: string[], lives: number): Promise<Checked[][]> {
  const found = questions.map((): Checked[] => []);
  for (const [label, system] of systems)
    (await check(label, system, questions, lives)).forEach((curve, index) => found[index]!.push(curve));
  return found;
}

export const lastOf = ({ exact }: Checked): Answer => exact.at(-1)!;

const isSame = (a: Checked, b: Checked) =>
  a.exact.every(({ value }, life) => {
    const other = b.exact[life]!.value;
    return value === other || Math.abs((value ?? NaN) - (other ?? NaN)) < 1e-9;
  });

/** Most of a figure of lines. A curve that would hide under another is named in the note. */
export function linesOf(all: Checked[], who: string, from = 0) {
  const twinOf = (curve: Checked) => all.find((other) => isSame(other, curve))!;
  const shown = all.filter((curve) => twinOf(curve) === curve);
  const hidden = shown.flatMap((curve) => {
    const twins = all.filter((other) => other !== curve && twinOf(other) === curve).map(({ label }) => label);
    return twins.length > 0 ? [` The same curve as “${curve.label}”: ${twins.join("; ")}.`] : [];
  });
  const series = shown.map((curve): Series => ({
    label: curve.label,
    color: all.indexOf(curve),
    points: pointsByLife(curve.exact.slice(from)),
    rolled: pointsByLife(curve.rolled.slice(from)),
  }));
  const dots = ` The dots are simulated, ${SOULS.toLocaleString("en")} souls for each line.`;
  const note = noteOn([...all.slice(1).flatMap(({ exact }) => exact), ...all[0]!.exact], who) + dots + hidden.join("");
  return { kind: "lines", xLabel: "Lives", note, series } as const;
}
