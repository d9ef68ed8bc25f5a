import { textAt } from "../language/diagnostic.js";
import { type Labelled, namedOf } from "../language/syntax.js";
import { shownOption, shownValue, type Symbols } from "../lower/symbols.js";
import type { Play, Played } from "../play/played.js";
import { worthsIn } from "../play/strategy.js";
import type { Note } from "../program/program.js";

// A soul's story as data.

/** A choice goes by its name. */
type Shown = number | string;

interface Weighed {
  value: Shown | boolean;
  /** `null` if it is infinite. */
  worth: number | null;
  infinite?: "above" | "below";
}

type Happening =
  /** `faces` are given where there were a few dice. */
  | { kind: "dice"; dice: string; total: number; faces?: number[] }
  | { kind: "set"; name: string; item?: number; value: Shown }
  | { kind: "test"; condition: string; holds: boolean }
  | { kind: "row"; table: string; value: Shown; row: string }
  | { kind: "record"; name: string; label?: string | undefined; value: Shown }
  /** Under best play, each option has what the aim comes to on average once it is taken. */
  | {
      kind: "choose";
      name: string;
      label?: string | undefined;
      value: Shown | boolean;
      options?: Weighed[];
      isChance?: boolean;
    }
  | { kind: "mark"; name: string; label?: string | undefined }
  | { kind: "end"; name: string; label?: string | undefined };

/** The last event of a life that had too many to tell `isCutShort`. */
export type StoryEvent = Happening & { file: string; line: number; isCutShort?: true };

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
  /** On rules with decisions: how they were made. */
  play?: Play;
}

const MOST_EVENTS = 2_000;
const MOST_DICE_SHOWN = 30;

/** Gathers the notes of a program that was lowered for a story. */
export class Recorder {
  readonly lives: StoryLife[] = [];
  private events: StoryEvent[] = [];
  private sides: number[] = [];

  private worths: { option: number; worth: number }[] = [];
  private readonly symbols: Symbols;

  constructor(private readonly played: Played) {
    this.symbols = played.symbols;
  }

  die(side: number): void {
    this.sides.push(side);
  }

  note(note: Note, values: number[]): void {
    if (note.kind === "situation") {
      this.worths = worthsIn(this.played.solution!, note.id, values);
      return;
    }
    const { file, line } = note.place;
    const isLast = this.events.length === MOST_EVENTS;
    if (this.events.length <= MOST_EVENTS)
      this.events.push({ ...this.happening(note, values), file, line, ...(isLast && { isCutShort: true }) });
    this.sides = [];
  }

  closeLife(frame: Int32Array): void {
    const { symbols } = this;
    const states = namedOf(symbols.rules, "state").map(({ name }) => {
      const { variable, kind, length } = symbols.slots.get(name.key)!;
      const items = Array.from(frame.subarray(variable, variable + (length ?? 1)), (value) =>
        shownValue(symbols, kind, value),
      );
      return [name.text, length ? items : items[0]!] as const;
    });
    this.lives.push({ life: this.lives.length, events: this.events, states: Object.fromEntries(states) });
    this.events = [];
  }

  private happening(note: Exclude<Note, { kind: "situation" }>, values: number[]): Happening {
    const { rules, choices } = this.symbols;
    const last = values.at(-1)!;
    const value = "isChoice" in note && note.isChoice ? choices[last]! : last;
    const named = (key: string) => ({ name: rules.names.get(key)!.name.text, label: rules.names.get(key)!.label });
    switch (note.kind) {
      case "dice": {
        const showsFaces = note.showsFaces && this.sides.length > 1 && this.sides.length <= MOST_DICE_SHOWN;
        return { kind: "dice", dice: textAt(note.place), total: last, ...(showsFaces && { faces: this.sides }) };
      }
      case "set":
        return { kind: "set", name: note.name, ...(values.length > 1 && { item: values[0]! }), value };
      case "test":
        return { kind: "test", condition: textAt(note.place), holds: last !== 0 };
      case "row":
        return { kind: "row", table: note.name, value, row: textAt(note.place) };
      case "record":
        return { kind: "record", ...named(note.key), value };
      case "choose": {
        const { kind } = this.symbols.slots.get(note.key)!;
        const shown = (option: number) => shownOption(this.symbols, kind, option);
        const options = this.worths.splice(0).map(({ option, worth }): Weighed => ({
          value: shown(option),
          ...(Number.isFinite(worth) ? { worth } : { worth: null, infinite: worth > 0 ? "above" : "below" }),
        }));
        const isChance = this.played.solution?.process.objective.query.question.statistic === "chance";
        return {
          kind: "choose",
          ...named(note.key),
          value: shown(last),
          ...(options.length > 0 && { options, isChance }),
        };
      }
      case "mark":
      case "end":
        return { kind: note.kind, ...named(note.key) };
    }
  }
}
