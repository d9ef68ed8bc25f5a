import type { Histogram, LifeTally, Tally } from "../answer/tally.js";
import { grouped } from "../text/numbers.js";
import { capital, type Terms, termsOf, withArticle } from "../text/words.js";
import { sayNumber, sayPercent } from "./numbers.js";
import { type Cell, checkRows, type Table } from "./table.js";

/** The mean; for true or false, the share that is true; for choices, the commonest. */
function summarise(histogram: Histogram, isTruth: boolean): string {
  const values = Object.keys(histogram);
  if (values.length === 0) return "";
  if (!/^-?\d/.test(values[0]!)) return values.reduce((a, b) => (histogram[b]! > histogram[a]! ? b : a));
  const total = (of: (value: number) => number) =>
    values.reduce((sum, value) => sum + of(Number(value)) * histogram[value]!, 0);
  const souls = total(() => 1);
  const mean = total((value) => value) / souls;
  const spread = total((value) => (value - mean) ** 2) / souls;
  return (isTruth ? sayPercent : sayNumber)(mean, 2 * Math.sqrt(spread / souls));
}

/** Long runs show their first lives and an even spread of the rest. */
function livesShown({ lives }: Tally, most: number): LifeTally[] {
  if (lives.length <= most) return lives;
  const later = Array.from(
    { length: most - 3 },
    (_, index) => lives[Math.round(((index + 1) * lives.length) / (most - 3)) - 1]!,
  );
  return [...new Set([...lives.slice(0, 3), ...later])];
}

const tallyTerms = ({ words, seats }: Tally): Terms => termsOf({ words, party: seats });

/** A column for each life, since there are often more names than lives. */
export function tallyTable(tally: Tally, mostLives = 10): Table {
  const lives = livesShown(tally, mostLives);
  const row = (name: string, cell: (life: LifeTally) => string) => [name, ...lives.map(cell)];
  const names = (key: "fates" | "marks" | "states" | "records") => Object.keys(tally.lives[0]![key]);
  const isTruth = (name: string) => !!tally.truths?.includes(name);
  const rows = [
    row(tally.seats ? "parties" : "rolled", ({ rolled }) => grouped(rolled)),
    row(tally.words?.alive ? tallyTerms(tally).stillAlive : "alive", ({ alive }) => grouped(alive)),
    ...names("fates").map((name) => row(`fate ${name}`, ({ fates }) => grouped(fates[name]!))),
    ...names("marks").map((name) => row(`mark ${name}`, ({ marks }) => grouped(marks[name]!))),
    ...names("states").map((name) => row(`state ${name}`, ({ states }) => summarise(states[name]!, isTruth(name)))),
    ...names("records").map((name) => row(`record ${name}`, ({ records }) => summarise(records[name]!, isTruth(name)))),
  ];
  return {
    head: row(capital(tallyTerms(tally).life), ({ life }) => String(life)),
    rows,
    right: [false, ...lives.map(() => true)],
  };
}

/** Every count, a row each. */
export function tallyData({ lives }: Tally): Table {
  const histograms = lives.flatMap(({ states, records }) => [...Object.values(states), ...Object.values(records)]);
  checkRows(histograms.reduce((values, histogram) => values + Object.keys(histogram).length, 0));
  const rows = lives.flatMap(({ life, rolled, alive, fates, marks, states, records }): Cell[][] => {
    const counts = (kind: string, byName: Record<string, number>) =>
      Object.entries(byName).map(([name, souls]) => [life, kind, name, "", souls]);
    const spreads = (kind: string, byName: Record<string, Histogram>) =>
      Object.entries(byName).flatMap(([name, histogram]) =>
        Object.entries(histogram).map(([value, souls]) => [life, kind, name, value, souls]),
      );
    return [
      ...counts("souls", { rolled, alive }),
      ...counts("fate", fates),
      ...counts("mark", marks),
      ...spreads("state", states),
      ...spreads("record", records),
    ];
  });
  return { head: ["life", "kind", "name", "value", "souls"], rows };
}

/** How to read the table. */
export function tallyNote(tally: Tally): string {
  const { soul, souls, life, stillAlive } = tallyTerms(tally);
  const opening = tally.seats
    ? `Each column counts that adventure alone, over every seat of the parties that had it.\n${capital(withArticle(soul))}'s state is its mean among those ${stillAlive} after it`
    : `Each column counts that ${life} alone. A state is its mean among the ${souls} ${stillAlive} after it`;
  return `${opening}, and a record its mean\namong those that made it; a choice is the commonest. --json and --format csv give every count.`;
}
