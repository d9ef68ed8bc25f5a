import { textAt } from "../language/diagnostic.js";
import { type Labelled, labelled, namedOf } from "../language/syntax.js";
import type { Wording } from "../language/wording.js";
import { NO_SEAT, shownOption, shownValue, slotNamed, type Symbols, variablesOf } from "../lower/symbols.js";
import type { Play, Played } from "../play/played.js";
import { worthsIn } from "../play/strategy.js";
import type { Note } from "../program/program.js";
import { upTo } from "../text/lists.js";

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
  | { kind: "cell"; table: string; values: Shown[]; row: string }
  /** From the highest down. Only the first of very many are given. */
  | { kind: "pool"; name: string; size: number; dice: number[] }
  | { kind: "card"; draw: string; value: Shown }
  | { kind: "put"; deck: string; value: Shown }
  | { kind: "shuffle"; deck: string }
  | { kind: "rebirth"; life: number }
  | { kind: "picked" }
  | { kind: "recruit" }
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

/** The last event of a life that had too many to tell `isCutShort`. A member's has its `seat`, counting from 1. */
export type StoryEvent = Happening & { file: string; line: number; seat?: number; isCutShort?: true };

type States = Record<string, Shown | Shown[]>;

export interface StorySeat {
  /** `null` while the soul is alive. */
  fate: Labelled | null;
  lives: number;
  states: States;
}

export interface StoryLife {
  /** 0 for setting the soul up. */
  life: number;
  events: StoryEvent[];
  /** Each state as the life left it; for a party, the shared ones. */
  states: States;
  /** The cards left in each deck, if there are any decks. */
  decks?: Record<string, number>;
  /** For a party, of which each `life` is an adventure. */
  seats?: StorySeat[];
}

export interface Story extends Wording {
  /** The states and records that are true or false, if there are any. */
  truths?: string[];
  seed: number;
  /** Which soul this is, counting from 1; or how many were tried, if none met the condition. */
  soul: number;
  found: boolean;
  lives: StoryLife[];
  /** `null` while the soul is alive, and for a party. */
  fate: Labelled | null;
  /** On rules with decisions: how they were made. */
  play?: Play;
}

const MOST_EVENTS = 2_000;
const MOST_DICE_SHOWN = 30;

/** A pool's note has each face, and then how many dice show it. */
function diceIn(values: number[]): { size: number; dice: number[] } {
  const runs = upTo(values.length / 2).map((run) => ({ face: values[2 * run]!, count: values[2 * run + 1]! }));
  const dice = runs.flatMap(({ face, count }) => Array<number>(Math.min(count, MOST_DICE_SHOWN)).fill(face));
  return { size: runs.reduce((size, { count }) => size + count, 0), dice: dice.slice(0, MOST_DICE_SHOWN) };
}

/** Gathers the notes of a program that was lowered for a story. */
export class Recorder {
  readonly lives: StoryLife[] = [];
  private events: StoryEvent[] = [];
  private sides: number[] = [];
  /** The seat that `recruit` last filled. */
  private recruited = 0;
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
    if (note.kind === "recruit") this.recruited = values[0]!;
    const seat = note.kind === "recruit" || note.seat === NO_SEAT ? this.recruited : (note.seat ?? -1) + 1;
    if (this.events.length <= MOST_EVENTS)
      this.events.push({
        ...this.happening(note, values),
        file,
        line,
        ...(seat > 0 && { seat }),
        ...(isLast && { isCutShort: true }),
      });
    this.sides = [];
  }

  closeLife(frame: Int32Array): void {
    const { rules, slots, party } = this.symbols;
    const fates = namedOf(rules, "fate").map(labelled);
    const seats = party?.seats.map((seat): StorySeat => ({
      fate: fates[frame[seat.fate]! - 1] ?? null,
      lives: frame[seat.lives]!,
      states: this.statesIn(seat.slots, frame),
    }));
    const decks = namedOf(rules, "deck").map(
      ({ name }) => [name.text, frame[slots.get(name.key)!.deck!.size]!] as const,
    );
    this.lives.push({
      life: this.lives.length,
      events: this.events,
      states: this.statesIn(slots, frame),
      ...(decks.length > 0 && { decks: Object.fromEntries(decks) }),
      ...(seats && { seats }),
    });
    this.events = [];
    this.sides = [];
  }

  private statesIn(slots: Symbols["slots"], frame: Int32Array): States {
    const states = namedOf(this.symbols.rules, "state").flatMap(({ name }) => slots.get(name.key) ?? []);
    return Object.fromEntries(
      states.map((slot) => {
        const items = variablesOf(slot).map((variable) => shownValue(this.symbols, slot.kind, frame[variable]!));
        return [slot.declared.text, slot.length ? items : items[0]!];
      }),
    );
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
      case "cell": {
        const shown = values.map((one, side) => (note.areChoices[side] ? choices[one]! : one));
        return { kind: "cell", table: note.name, values: shown, row: textAt(note.place) };
      }
      case "pool":
        return { kind: "pool", name: note.name, ...diceIn(values) };
      case "card":
        return { kind: "card", draw: textAt(note.place), value };
      case "put":
        return { kind: "put", deck: note.deck, value };
      case "shuffle":
        return { kind: "shuffle", deck: note.deck };
      case "rebirth":
        return { kind: "rebirth", life: last };
      case "picked":
      case "recruit":
        return { kind: note.kind };
      case "record":
        return { kind: "record", ...named(note.key), value };
      case "choose": {
        const { kind } = slotNamed(this.symbols, note.key);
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
