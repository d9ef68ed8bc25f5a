import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { textAt } from "../language/diagnostic.js";
import { parseExpression } from "../language/parse-expression.js";
import { parseWhole } from "../language/parse-question.js";
import { namedOf } from "../language/syntax.js";
import { spellOutPools } from "../program/dice.js";
import { observe } from "../program/formula.js";
import { Interpreter, type Table } from "../program/interpret.js";
import { checked } from "../program/lower/lower.js";
import type { Lowering } from "../program/lower/lowering.js";
import { FATE, LIVES, type Note } from "../program/program.js";
import { seedBlock } from "../simulate/kernel/generator.js";
import { Inquirer } from "./inquirer.js";
import { checkOptions, DEFAULTS } from "./options.js";
import { type Labelled, labelled, lowerSystem, type System } from "./system.js";

export interface TraceOptions {
  /** A condition, as in a question. Souls are rolled until one meets it after some life. */
  until?: string | undefined;
  /** 10 by default; 100 with `until`. */
  lives?: number | undefined;
  /** The most souls to try. */
  souls?: number | undefined;
  seed?: number | undefined;
}

export interface StoryEvent {
  kind: Note["kind"];
  file: string;
  line: number;
  text: string;
}

export interface StoryLife {
  /** 0 for setting the soul up. */
  life: number;
  events: StoryEvent[];
  /** Each state as the life left it. */
  states: Record<string, number | string | (number | string)[]>;
}

export interface Story {
  seed: number;
  /** Which soul this is, counting from 1; or how many were tried, if none met the condition. */
  soul: number;
  found: boolean;
  lives: StoryLife[];
  /** `null` while the soul is alive. */
  fate: Labelled | null;
}

const SEARCH = { lives: 100, rebirths: 10_000_000 };
const MOST_EVENTS = 2_000;
const MOST_DICE_SHOWN = 30;

/** One soul's lives, roll by roll, from the plain interpreter. */
export function trace(system: System, options: TraceOptions = {}): Story {
  checkOptions(options);
  const {
    until,
    seed = DEFAULTS.seed,
    souls = DEFAULTS.souls,
    lives = until === undefined ? DEFAULTS.lives : SEARCH.lives,
  } = options;
  const lowered = lowerSystem(system, [], "story");
  const inquirer = new Inquirer(lowered);
  const subject = parseWhole(until ?? "false", "condition", parseExpression);
  const inquiry = checked(lowered.work, () =>
    inquirer.inquire({ text: "", statistic: "chance", subject, horizon: 2, changes: [] }, [2]),
  );

  const state = new BigUint64Array(10);
  seedBlock(state, seed, 0);
  let generator = xoroshiro128plusFromState([...new Int32Array(state.buffer, 0, 4)]);
  let isMet = false;
  const table: Table = {
    roll: (faces) => uniformInt(generator, 1, faces),
    count: (_, wholes) => (isMet = observe(inquiry, wholes)?.value === 1),
  };
  const interpreter = new Interpreter(spellOutPools(inquirer.program), table);
  const rollSoul = (afterEach?: () => void) => {
    isMet = false;
    interpreter.newSoul();
    afterEach?.();
    while (!isMet && interpreter.alive && interpreter.frame[LIVES]! < lives) {
      interpreter.live();
      interpreter.run(inquiry.view);
      afterEach?.();
    }
    return isMet;
  };

  let soul = 1;
  if (until !== undefined) {
    for (let rebirths = 0, before = generator.clone(); ; soul++, before = generator.clone()) {
      if (rollSoul()) {
        generator = before;
        break;
      }
      if (soul === souls || (rebirths += interpreter.frame[LIVES]!) > SEARCH.rebirths)
        return { seed, soul, found: false, lives: [], fate: null };
    }
  }
  const teller = new Teller(lowered.work, interpreter, table);
  rollSoul(() => teller.closeLife());
  const fate = namedOf(system.rules, "fate")[interpreter.frame[FATE]! - 1];
  return { seed, soul, found: true, lives: teller.lives, fate: fate ? labelled(fate) : null };
}

/** Listens at the table, and puts what it hears into words. */
class Teller {
  readonly lives: StoryLife[] = [];
  private events: StoryEvent[] = [];
  private dice: number[] = [];

  constructor(
    private readonly work: Lowering,
    private readonly interpreter: Interpreter,
    table: Table,
  ) {
    const roll = table.roll.bind(table);
    table.roll = (faces) => this.dice[this.dice.push(roll(faces)) - 1]!;
    table.note = (note, values) => {
      const text = this.events.length < MOST_EVENTS ? this.tell(note, values) : "(the rest of this life is left out)";
      if (this.events.length <= MOST_EVENTS)
        this.events.push({ kind: note.kind, file: note.place.file, line: note.place.line, text });
      this.dice = [];
    };
  }

  closeLife(): void {
    const { work, interpreter } = this;
    const states = namedOf(work.rules, "state").map(({ name }) => {
      const { variable, kind, length } = work.slots.get(name.key)!;
      const items = Array.from(interpreter.frame.subarray(variable, variable + (length ?? 1)), (value) =>
        Array.isArray(kind) ? work.choices[value]! : value,
      );
      return [name.text, length ? items : items[0]!] as const;
    });
    this.lives.push({ life: this.lives.length, events: this.events, states: Object.fromEntries(states) });
    this.events = [];
  }

  private tell({ kind, place, text, isChoice }: Note, values: number[]): string {
    const value = isChoice ? this.work.choices[values.at(-1)!] : values.at(-1);
    const named = () => {
      const { name, label } = this.work.rules.names.get(text)!;
      return [name.text, label ? ` (${label})` : ""];
    };
    switch (kind) {
      case "dice": {
        // Fudge dice, digit dice and rerolls until a miss are rolled as sides, which are not the faces shown.
        const showsDice =
          this.dice.length > 1 && this.dice.length <= MOST_DICE_SHOWN && !/d(?:f|666?(?!\d))|rr/i.test(text);
        return `${text} rolls ${value}${showsDice ? ` (${this.dice.join(", ")})` : ""}`;
      }
      case "set":
        return `${text}${values.length > 1 ? `[${values[0]}]` : ""} is now ${value}`;
      case "test":
        return `${text}? ${value ? "yes" : "no"}`;
      case "row":
        return `${text}: ${value} is in row ${textAt(place)}`;
      case "record":
        return `record ${named().join(` = ${value}`)}`;
      default:
        return `${kind} ${named().join("")}`;
    }
  }
}
