import { groupedBy } from "../../text/lists.js";
import {
  get,
  hoist,
  type Line,
  type Loop,
  neededIn,
  type Source,
  spill,
  type Spills,
  TEMPORARY,
  withLocals,
} from "./lines.js";

export { get };

/** One WebAssembly function. Vectors are temporaries, written `%n`; repeated and unneeded work is dropped. */
export class Code {
  private readonly lines: Line[] = [];
  private readonly scalars: string[] = [];
  private readonly known = new Map<string, string>();
  private readonly learnt: string[] = [];
  private loops: Loop[] = [];
  private temporaries = 0;
  private readonly sources = new Map<number, Source>();
  /** An empty line before each sweep. */
  private readonly preheaders: Line[] = [];
  private readonly constants = new Set<string>();
  private sweep = 0;

  /** The value of a pure expression, worked out once. */
  value(text: string): string {
    let temporary = this.known.get(text);
    if (!temporary) {
      this.known.set(text, (temporary = this.copy(text)));
      this.learnt.push(text);
    }
    return temporary;
  }

  /** Notes that the expression is the same throughout the function. */
  constant(text: string): string {
    this.constants.add(text);
    return text;
  }

  /** A new temporary, set now. It may be reassigned, and must then be read through a `copy`. */
  copy(text: string): string {
    const temporary = `%${this.temporaries++}`;
    this.assign(temporary, text);
    return temporary;
  }

  /** Notes that a column holds the temporary, so that later sweeps can load it from there. */
  noteColumn(temporary: string, column: number): void {
    this.sources.set(Number(temporary.slice(1)), { column, until: Infinity });
  }

  /** The column that holds a temporary, if one does. */
  columnOf(temporary: string): number | undefined {
    const source = temporary.startsWith("%") ? this.sources.get(Number(temporary.slice(1))) : undefined;
    return source?.until === Infinity ? source.column : undefined;
  }

  /** The same, for a column that will be written over once this sweep ends. */
  takeColumn(temporary: string): number | undefined {
    const column = this.columnOf(temporary);
    if (column !== undefined) this.sources.get(Number(temporary.slice(1)))!.until = this.sweep;
    return column;
  }

  assign(temporary: string, text: string): void {
    this.push(text).sets = Number(temporary.slice(1));
  }

  do(text: string): void {
    this.push(text);
  }

  /** A new 32-bit local. */
  scalar(): string {
    const name = `$s${this.scalars.length}`;
    this.scalars.push(name);
    return name;
  }

  if(condition: string, body: () => void): void {
    this.do(`${condition} if`);
    this.scoped(body);
    this.do("end");
  }

  /** Within `body`, `br 0` turns again and `br 1` leaves; so does reaching the end. */
  loop(body: () => void): void {
    const close = this.openLoop();
    body();
    close();
  }

  private openLoop(): () => void {
    const outer = this.loops;
    const loop = { start: this.lines.length, end: 0 };
    const before = this.learnt.length;
    this.loops = [...outer, loop];
    this.do("block loop");
    return () => {
      this.forgetSince(before);
      loop.end = this.lines.length;
      this.do("end end");
      this.loops = outer;
    };
  }

  /** Opens a loop over the vectors, and gives what closes it. A temporary of one such loop may be read in a later one. */
  openSweep(): () => void {
    const sweep = this.preheaders.push(this.push(""));
    const close = this.openLoop();
    this.sweep = sweep;
    return () => {
      this.sweep = 0;
      close();
    };
  }

  /** A place for code without temporaries that is not known yet. Gives what adds to it. */
  gap(): (text: string) => void {
    const line = this.push("");
    return (text) => (line.text += `${text}\n`);
  }

  private scoped(body: () => void): void {
    const before = this.learnt.length;
    body();
    this.forgetSince(before);
  }

  private forgetSince(learnt: number): void {
    for (const text of this.learnt.splice(learnt)) this.known.delete(text);
  }

  private push(text: string): Line {
    const line: Line = {
      text,
      uses: Array.from(text.matchAll(TEMPORARY), (match) => Number(match[1])),
      loops: this.loops,
      sweep: this.sweep,
    };
    this.lines.push(line);
    return line;
  }

  /** The function's text. One that has several sweeps needs `spills`. */
  finish(header: string, spills?: Spills): string {
    let kept = neededIn(this.lines);
    const spilt = spills && this.preheaders.length > 1 ? spill(kept, this.sources, spills) : undefined;
    if (spilt) kept = neededIn(this.lines, spilt.keys());
    const bySweep = groupedBy(kept, ({ sweep }) => sweep);
    const hoisted = new Set(
      this.preheaders.flatMap((before, at) => hoist(bySweep.get(at + 1) ?? [], before, this.constants)),
    );
    const { body, locals } = withLocals(this.lines, kept, (temporary, local) =>
      spilt?.has(temporary) ? spills!.store(spilt.get(temporary)!, get(local)) : "",
    );
    const declared = [
      ...[...locals, ...hoisted].map((name) => `(local ${name} v128)`),
      ...this.scalars.map((name) => `(local ${name} i32)`),
    ];
    return `(func ${header} ${declared.join(" ")}\n${body.join("\n")})`;
  }
}

export const increase = (local: string, by: string | number): string =>
  `(local.tee ${local} (i32.add ${get(local)} ${typeof by === "number" ? `(i32.const ${by})` : by}))`;
