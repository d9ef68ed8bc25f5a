import { BardoError, type Place, type Problems, refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { Settings } from "../language/settings.js";
import type { Expression, Name, NamedOf, Rules } from "../language/syntax.js";
import { binary, fail, ONE, read, set, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import {
  addVariable,
  type Fault,
  type Note,
  type Origin,
  type Step,
  type Value,
  type Variable,
  type VariableInfo,
} from "../program/program.js";
import { grouped } from "../text/numbers.js";
import { Learned } from "./learned.js";
import { ListOrder } from "./list-order.js";
import {
  type DecisionSite,
  type EvenIndex,
  type Kind,
  NUMBER,
  type Party,
  type PoolVariables,
  type Probe,
  probeKey,
  type Seat,
  type Shape,
  type Slot,
  TRUTH,
} from "./symbols.js";

export interface Typed {
  value: Value;
  kind: Kind;
  /** If the kind is a pool. The `value` is then of no account. */
  pool?: Pool;
  index?: EvenIndex | undefined;
}

/** Runs of equal dice, from the highest down. A run may have no dice. */
export interface Pool {
  runs: { face: Value; count: Value }[];
  size: Value;
  shape: Shape;
  /** If the runs are just what these variables keep. */
  kept?: PoolVariables;
}

/** The member whose names are in scope: one that acts, one that is only looked at, or a soul that is being set up. */
export interface Member {
  seat: Seat;
  role: "acting" | "counted" | "new";
  /** Where its `end` goes. */
  exit?: number;
  /** Within `rebirth()`: the marks and records of that life. */
  life?: ReadonlyMap<string, Slot>;
}

export const UNKNOWN: Typed = { value: ZERO, kind: { is: "unknown" } };
export const asNumber = (value: Value): Typed => ({ value, kind: NUMBER });
export const asTruth = (value: Value): Typed => ({ value, kind: TRUTH });

/** `story` adds the notes that `trace` tells; `probes` adds hidden marks, and `counts` hidden counts of rows. */
export type Detail = "plain" | "story" | "probes" | "counts";

/** What is being lowered. Expressions reach back into statements, pools, decks and parties only through this. */
export type Dialect = {
  /** Gives the value of a form that is lowered elsewhere, and nothing for the rest. */
  form: (lowering: Lowering, expression: Expression) => Typed | undefined;
} & (
  | {
      of: "rules";
      detail: Detail;
      inline: (lowering: Lowering, def: NamedOf<"def">, values: Typed[], place: Place, wantsValue: boolean) => Typed;
    }
  | { of: "question" }
);

/** What a lowering reads, and what it adds its variables and problems to. */
export interface Workspace {
  rules: Rules;
  settings: Settings;
  choices: readonly string[];
  slots: ReadonlyMap<string, Slot>;
  party: Party | undefined;
  variables: VariableInfo[];
  problems: Problems;
}

class TooBig extends Error {
  constructor(readonly refusal: BardoError) {
    super(refusal.message);
  }
}

/** Runs lowering work, and raises whatever problems it noted. */
export function checked<T>(problems: Problems, work: () => T): T {
  try {
    const result = problems.attempt(work);
    problems.raise();
    return result!;
  } catch (error) {
    throw error instanceof TooBig ? error.refusal : error;
  }
}

/** The state of turning one set of rules, or one question, into steps. It is never seen outside this folder. */
export class Lowering implements Workspace {
  readonly rules: Rules;
  readonly settings: Settings;
  readonly choices: readonly string[];
  readonly slots: ReadonlyMap<string, Slot>;
  readonly variables: VariableInfo[];
  readonly problems: Problems;
  /** By the name that declares each. */
  readonly locals = new Map<Name, Slot>();
  readonly probes = new Map<string, Probe & { variable: Variable }>();
  readonly decisions = new Map<number, DecisionSite>();
  /** The keys of the names that were written out at least once. */
  readonly used = new Set<string>();
  readonly listOrder = new ListOrder();
  /** Variables of seats that may be read once the soul has ended. */
  readonly readWhenEnded = new Set<Variable>();
  party: Party | undefined;
  member: Member | undefined;
  /** Where an `end` outside any member goes. */
  adventureExit = 0;
  inSetup = false;
  /** While something that the rules never use is checked for errors, wherever it might have been used. */
  isTrial = false;
  /** The temporary that holds the latest roll. */
  lastRoll: Variable | undefined;
  private steps: Step[] = [];
  private readonly expanding: Name[] = [];
  private size = 0;
  private sizeOfAllSeats = 0;
  private depth = 0;

  constructor(
    workspace: Workspace,
    readonly dialect: Dialect,
    readonly learned = new Learned(),
  ) {
    this.rules = workspace.rules;
    this.settings = workspace.settings;
    this.choices = workspace.choices;
    this.slots = workspace.slots;
    this.party = workspace.party;
    this.variables = workspace.variables;
    this.problems = workspace.problems;
  }

  get detail(): Detail {
    return this.dialect.of === "rules" ? this.dialect.detail : "plain";
  }

  fresh(name?: string, origin?: Origin): Variable {
    const variable = addVariable(this.variables, name, origin);
    if (this.member) this.variables[variable]!.seat = this.member.seat.index;
    return variable;
  }

  /** Runs `work` with this member's names in scope. */
  within<T>(member: Member | undefined, work: () => T): T {
    const outer = this.member;
    this.member = member;
    try {
      return work();
    } finally {
      this.member = outer;
    }
  }

  /** Runs `work` for each seat. Only one of them counts against the limit on the size of the rules. */
  eachSeat<T>(work: (seat: Seat) => T): T[] {
    const { size } = this;
    return this.party!.seats.map((seat) => {
      this.size = size;
      return work(seat);
    });
  }

  /** Where a name that is not local is kept, as seen from here. */
  find(key: string): Slot | undefined {
    return this.member?.life?.get(key) ?? this.member?.seat.slots.get(key) ?? this.slots.get(key);
  }

  emit(...steps: Step[]): void {
    this.emitAll(steps);
  }

  emitAll(steps: Step[]): void {
    for (const step of steps) this.steps.push(step);
  }

  /** Runs `work`, and gives the steps that it made in place of emitting them. */
  capture<T>(work: () => T): [Step[], T] {
    const outer = this.steps;
    const steps: Step[] = [];
    this.steps = steps;
    try {
      return [steps, work()];
    } finally {
      this.steps = outer;
    }
  }

  /** Works `value` out now, so that later steps cannot change it. */
  pin(value: Value): Value {
    if (value.op === "const") return value;
    const variable = this.fresh();
    this.emit(set(variable, value));
    return read(variable);
  }

  /** Sets `variable`; a bare roll that was just made goes straight into it. */
  assign(variable: Variable, value: Value): void {
    const last = this.steps.at(-1);
    const isLastRoll = value.op === "read" && value.variable === this.lastRoll;
    if (isLastRoll && (last?.do === "roll" || last?.do === "dice") && last.variable === this.lastRoll) {
      last.variable = variable;
      this.lastRoll = undefined;
    } else this.emit(set(variable, value));
  }

  /** A form of `value` that is cheap to mention more than once. Each mention is its own object, and so gets its own range. */
  share(value: Value): () => Value {
    const leaf = value.op === "read" ? value : this.pin(value);
    return () => ({ ...leaf });
  }

  failIf(test: Value, fault: Fault, ...values: Value[]): void {
    this.emitAll(when(test, [fail(fault, ...values)]));
  }

  /** Adds to the story, if one is being told. */
  tell(note: Note, ...values: Value[]): void {
    if (this.detail === "story") this.emit({ do: "note", note: { ...note, seat: this.member?.seat.index }, values });
  }

  /** Marks that a soul has got here, if probes are wanted. */
  probe(kind: Probe["kind"], place: Place, fate?: string): void {
    if (this.detail !== "probes" && (this.detail !== "counts" || kind !== "row")) return;
    const key = probeKey(place);
    const probe = this.probes.get(key) ?? {
      kind,
      place,
      fate,
      name: { key, text: textAt(place), place },
      variable: addVariable(this.variables, "reached"),
    };
    this.probes.set(key, probe);
    const next = () =>
      binary("add", read(probe.variable), ONE, { ...overflowAt(place, "the count of rolls"), isRemote: true });
    this.emit(set(probe.variable, this.detail === "counts" ? next() : ONE));
  }

  /** Counts `size` against the limits, and turns a refusal within `work` into a noted problem. */
  guarded<T>(place: Place, work: () => T, size = 1): T | undefined {
    const tooBig = (message: string, hint: string) => {
      throw new TooBig(new BardoError([{ message, place: this.expanding[0]?.place ?? place, hint }]));
    };
    if ((this.size += size) > LIMITS.inlinedSize)
      tooBig(
        `These rules pass the limit of ${grouped(LIMITS.inlinedSize)} statements and values once every setting, table and \`def\` is written out where it is used.`,
        "Use `repeat` in place of calling the same `def` many times over.",
      );
    if ((this.sizeOfAllSeats += size) > LIMITS.partySize)
      tooBig(
        `These rules pass the limit of ${grouped(LIMITS.partySize)} statements and values once they are written out for every seat.`,
        "Make the party smaller, or call `rebirth()` in fewer places.",
      );
    if (++this.depth > LIMITS.depth)
      tooBig(`The rules nest more than ${LIMITS.depth} deep here.`, "Split the work up with `let` or `on`.");
    const result = this.problems.attempt(work);
    this.depth--;
    return result;
  }

  /** Writes out a setting, table or `def`. */
  expand<T>(name: Name, work: () => T): T {
    const first = this.expanding.findIndex(({ key }) => key === name.key);
    if (first >= 0) {
      const circle = [...this.expanding.slice(first), name].map(({ text }) => text).join(" → ");
      refuse(
        `\`${name.text}\` needs itself: ${circle}.`,
        name.place,
        "Nothing may use itself. To go round again, use `while`.",
      );
    }
    this.used.add(name.key);
    this.expanding.push(name);
    try {
      return work();
    } finally {
      this.expanding.pop();
    }
  }

  /** The value of the choice with this key. */
  choiceId(key: string): number {
    return this.choices.indexOf(this.rules.names.get(key)!.name.text);
  }

  /** The kind of a declaration that lists choices. */
  choicesOf({ choices }: NamedOf<"setting" | "state" | "deck" | "record">): Kind | undefined {
    return choices && { is: "choice", among: choices.map((key) => this.choiceId(key)) };
  }

  /** Gives up on a name that means nothing. Resolving it has already said so. */
  skipUnresolved({ text }: Name): never {
    if (this.problems.isEmpty) throw new Error(`The name ${text} was not resolved.`);
    throw new BardoError([]);
  }
}

/** The fault of a loop that passes the limit on turns. */
export function endless(place: Place): Fault {
  const message = `\`${textAt(place)}\` does not finish: a loop may turn ${grouped(LIMITS.loopTurns)} times, and loops within loops ${grouped(LIMITS.nestedTurns)} times in all.`;
  return { place, message, hint: "Check that something in the loop changes its condition." };
}
