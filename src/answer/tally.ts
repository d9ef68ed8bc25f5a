import { LIMITS } from "../language/limits.js";
import { namedOf } from "../language/syntax.js";
import { wordsOf } from "../language/wording.js";
import { shownValue, slotsNamed, truthsOf } from "../lower/symbols.js";
import type { Play, Played } from "../play/played.js";
import { binary, constant, count, not, ONE, read } from "../program/build.js";
import { covers } from "../program/evaluate.js";
import { FATE, type Step, type Value } from "../program/program.js";
import { ALL_PASSES, type Passes } from "../simulate/plan.js";
import { shareRowMarks } from "../simulate/row-marks.js";
import { Run, type RunOptions } from "../simulate/run.js";
import type { Worded } from "../text/words.js";

/** Souls by value. A choice goes by its name. */
export type Histogram = Record<string, number>;

/** One rebirth alone. For a party it is one adventure: `rolled` counts the parties that had it, and a member's names count seats. */
export interface LifeTally {
  life: number;
  rolled: number;
  alive: number;
  fates: Record<string, number>;
  marks: Record<string, number>;
  /** Among the souls alive after it. Lists are left out. */
  states: Record<string, Histogram>;
  /** Among the souls that made the record in it. */
  records: Record<string, Histogram>;
}

export interface Tally extends Worded {
  /** The states and records that are true or false, if there are any. */
  truths?: string[];
  souls: number;
  seed: number;
  threads: number;
  /** For a party: its seats. `souls` then counts parties, and `rebirths` adventures. */
  seats?: number;
  rebirths: number;
  seconds: number;
  /** On rules with decisions: how they were made. */
  play?: Play;
  lives: LifeTally[];
}

export interface TallyOptions extends RunOptions {
  lives: number;
  souls: number;
  seed: number;
  passes?: Passes | undefined;
}

/** Rolls every soul, and counts every fate, mark, state and record of every life. */
export async function tally({ program: whole, symbols, play }: Played, options: TallyOptions): Promise<Tally> {
  const { lives, souls, seed, passes = ALL_PASSES } = options;
  const { party } = symbols;
  const slotsOf = (kind: "mark" | "state" | "record") =>
    namedOf(symbols.rules, kind).flatMap(({ name }) =>
      slotsNamed(symbols, name.key).map((slot, seat) => {
        const isAlive = symbols.slots.has(name.key) ? not(read(FATE)) : read(party!.seats[seat]!.alive);
        return { name: name.text, ...slot, isAlive: party && symbols.slots.has(name.key) ? ONE : isAlive };
      }),
    );
  const byLife: boolean[] = [];
  const newCounter = () => byLife.push(true) - 1;
  const markSlots = slotsOf("mark");
  const { program, rowMarks } = shareRowMarks(
    whole,
    passes.rowMarks && !party ? markSlots.map(({ variable }) => variable) : [],
    newCounter,
  );
  const counts: Step[] = [];
  const counted = (when: Value, ...values: Value[]) => {
    const counter = newCounter();
    counts.push(count(counter, when, values));
    return counter;
  };

  const fates = namedOf(symbols.rules, "fate").flatMap(({ name }, index) => {
    const met = party?.seats.map(({ endings }) => read(endings[index]!)) ?? [
      binary("eq", read(FATE), constant(index + 1)),
    ];
    return met.map((test) => ({ name: name.text, counter: counted(test) }));
  });
  const living = party?.seats.map(({ alive }) => counted(read(alive))) ?? [];
  const marks = markSlots.map(({ name, variable }) => ({
    name,
    ranges: undefined,
    ...(rowMarks.get(variable) ?? { counter: counted(read(variable)) }),
  }));
  const states = slotsOf("state")
    .filter(({ length }) => !length)
    .map((slot) => ({ ...slot, counter: counted(slot.isAlive, read(slot.variable)) }));
  const records = slotsOf("record").map((slot) => ({
    ...slot,
    counter: counted(read(slot.made!), read(slot.variable)),
  }));

  const { compileKernel } = await import("../simulate/kernel/compile.js");
  const started = performance.now();
  const run = new Run(
    compileKernel({ program: { ...program, after: [...program.after, ...counts] }, lives, byLife }, passes),
    seed,
    LIMITS.talliedValues,
  );
  await run.extendTo(souls, options);

  const named = <T>(items: { name: string }[], initial: () => T) =>
    Object.fromEntries(items.map(({ name }) => [name, initial()]));
  const tallies = Array.from(run.rolled.subarray(1), (rolled, index): LifeTally => ({
    life: index + 1,
    rolled,
    alive: party ? 0 : rolled,
    fates: named(fates, () => 0),
    marks: named(marks, () => 0),
    states: named(states, () => ({})),
    records: named(records, () => ({})),
  }));
  const each = (counter: number, visit: (life: LifeTally, value: number, souls: number) => void) =>
    run.counts[counter]!.each((life, values, number) => visit(tallies[life - 1]!, values[0]!, number), true);
  for (const { name, counter } of fates)
    each(counter, (life, _, number) => {
      life.fates[name]! += number;
      if (!party) life.alive -= number;
    });
  for (const counter of living) each(counter, (life, _, number) => (life.alive += number));
  for (const { name, counter, ranges } of marks)
    each(counter, (life, value, number) => (life.marks[name]! += !ranges || covers(ranges, value) ? number : 0));
  for (const [key, items] of [
    ["states", states],
    ["records", records],
  ] as const)
    for (const { name, counter, kind } of items)
      each(counter, (life, value, number) => {
        const histogram = life[key][name]!;
        const shown = shownValue(symbols, kind, value);
        const sum = number + (Object.hasOwn(histogram, shown) ? histogram[shown]! : 0);
        // Defined, not assigned, since a choice may be called `__proto__`.
        if (kind.is === "choice")
          Object.defineProperty(histogram, shown, { value: sum, enumerable: true, writable: true });
        else histogram[value] = sum;
      });
  return {
    souls,
    seed,
    threads: options.workers?.threads ?? 1,
    ...(party && { seats: party.seats.length }),
    rebirths: run.rebirths,
    seconds: (performance.now() - started) / 1000,
    ...(play && { play }),
    ...wordsOf(symbols.rules),
    ...truthsOf(symbols),
    lives: tallies,
  };
}
