// The passes over a function's finished lines. In their text, `%n` is a temporary.

export const TEMPORARY = /%(\d+)/g;
const FIXED_LOAD = /\(v128\.load offset=\d+ \(i32\.const 0\)\)/g;

export interface Loop {
  start: number;
  end: number;
}

export interface Line {
  text: string;
  uses: number[];
  /** The temporary that the line sets. Such a line is dropped if nothing needs it. */
  sets?: number;
  /** The outermost open loop at each depth, to keep temporaries alive around it. */
  loops: Loop[];
  /** The sweep over the vectors that it is in, from 1; 0 outside any. */
  sweep: number;
}

/** Keeps a vector from one sweep to a later one. */
export interface Spills {
  take(): number;
  store(column: number, vector: string): string;
  load(column: number): string;
}

/** A column that a temporary was loaded from, and the last sweep in which it still holds that. */
export interface Source {
  column: number;
  until: number;
}

export const get = (local: string): string => `(local.get ${local})`;

/** The lines that have an effect, or that lead to one or to a temporary of `wanted`. */
export function neededIn(lines: Line[], wanted: Iterable<number> = []): Set<Line> {
  const sources = new Map<number, number[]>();
  const needed = new Set(wanted);
  for (const { sets, uses } of lines) {
    if (sets === undefined) for (const used of uses) needed.add(used);
    else sources.set(sets, [...(sources.get(sets) ?? []), ...uses]);
  }
  for (const temporary of needed) for (const source of sources.get(temporary) ?? []) needed.add(source);
  return new Set(lines.filter(({ sets }) => sets === undefined || needed.has(sets)));
}

/** Loop fission: a temporary that a later sweep reads is loaded from a column. Gives the column of each that must be stored. */
export function spill(lines: Set<Line>, sources: Map<number, Source>, spills: Spills): Map<number, number> {
  const home = new Map<number, number>();
  const lastSweep = new Map<number, number>();
  for (const { sets, uses, sweep } of lines) {
    if (sets !== undefined && sweep > 0 && !home.has(sets)) home.set(sets, sweep);
    for (const used of uses) if ((home.get(used) ?? sweep) < sweep) lastSweep.set(used, sweep);
  }
  const columns = new Map<number, number>();
  const toStore = new Map<number, number>();
  const held: Source[] = [];
  for (const [temporary, sweep] of home) {
    const last = lastSweep.get(temporary);
    if (last === undefined) continue;
    let source = sources.get(temporary);
    if (!source || source.until < last) {
      source = held.find(({ until }) => until < sweep);
      if (!source) held.push((source = { column: spills.take(), until: 0 }));
      source.until = last;
      toStore.set(temporary, source.column);
    }
    columns.set(temporary, source.column);
  }
  for (const line of lines) {
    const isEarlier = (temporary: number) => columns.has(temporary) && home.get(temporary) !== line.sweep;
    if (!line.uses.some(isEarlier)) continue;
    line.text = line.text.replace(TEMPORARY, (text, id: string) =>
      isEarlier(Number(id)) ? spills.load(columns.get(Number(id))!) : text,
    );
    line.uses = line.uses.filter((temporary) => !isEarlier(temporary));
  }
  return toStore;
}

/** How many constants fit in registers beside the rest of a sweep's work. */
const HOISTED = { shortLines: 60, inShort: 8, inLong: 4 };

/** Loads the constants that a sweep uses most in the line `before` it, since V8 never moves a load. Gives their locals. */
export function hoist(sweep: Line[], before: Line, constants: Set<string>): string[] {
  const uses = new Map<string, number>();
  for (const { text } of sweep)
    for (const [found] of text.matchAll(FIXED_LOAD))
      if (constants.has(found)) uses.set(found, (uses.get(found) ?? 0) + 1);
  const commonest = [...uses.keys()].toSorted((a, b) => uses.get(b)! - uses.get(a)!);
  const room = sweep.length < HOISTED.shortLines ? HOISTED.inShort : HOISTED.inLong;
  const locals = new Map(commonest.slice(0, room).map((text, at) => [text, `$c${at}`]));
  before.text = [...locals].map(([text, local]) => `(local.set ${local} ${text})`).join(" ");
  for (const line of sweep)
    line.text = line.text.replace(FIXED_LOAD, (text) => (locals.has(text) ? get(locals.get(text)!) : text));
  return [...locals.values()];
}

/**
 * The `kept` lines as text. Temporaries share locals by linear scan, since a function may have only so many. `after` gives
 * what follows the setting of each.
 */
export function withLocals(
  lines: Line[],
  kept: Set<Line>,
  after: (temporary: number, local: string) => string,
): { body: string[]; locals: string[] } {
  const [first, last] = [new Map<number, number>(), new Map<number, number>()];
  lines.forEach((line, index) => {
    if (!kept.has(line)) return;
    for (const temporary of line.sets === undefined ? line.uses : [...line.uses, line.sets]) {
      if (!first.has(temporary)) first.set(temporary, index);
      const around = line.loops.find(({ start }) => start > first.get(temporary)!);
      last.set(temporary, Math.max(last.get(temporary) ?? 0, around?.end ?? index));
    }
  });
  const dying = lines.map((): number[] => []);
  for (const [temporary, index] of last) dying[index]!.push(temporary);

  const localOf = new Map<number, string>();
  const [locals, free]: [string[], string[]] = [[], []];
  const body = lines.flatMap((line, index) => {
    if (!kept.has(line)) return [];
    let text = line.text.replace(TEMPORARY, (_, id: string) => get(localOf.get(Number(id))!));
    if (line.sets !== undefined) {
      if (!localOf.has(line.sets)) localOf.set(line.sets, free.pop() ?? locals[locals.push(`$v${locals.length}`) - 1]!);
      const local = localOf.get(line.sets)!;
      text = `(local.set ${local} ${text})${after(line.sets, local)}`;
    }
    for (const temporary of dying[index]!) free.push(localOf.get(temporary)!);
    return [text];
  });
  return { body, locals };
}
