import type { Place } from "../language/diagnostic.js";
import { binary, constant, ONE, pick, read } from "../program/build.js";
import { addVariable, type Step, type Value, type Variable, type VariableInfo } from "../program/program.js";
import { replaceReads } from "../program/walk.js";
import { NO_SEAT, type Party, type Seat, type Slot } from "./symbols.js";

/**
 * The seat that a question means by a member's name: one picked at random, which no rule can see. A question is lowered
 * against a stand-in, whose variables are then replaced.
 */
export class PickedSeat {
  readonly standIn: Seat;
  /** The variable that holds the seat's number, once a question needs it. */
  private number: Variable | undefined;

  constructor(
    readonly party: Party,
    private readonly variables: VariableInfo[],
  ) {
    const [first] = party.seats as [Seat];
    const own = new Map(first.columns.map((column) => [column, addVariable(variables)]));
    const moved = (variable: Variable | undefined) => own.get(variable!)!;
    const slots = [...first.slots].map(([key, slot]): [string, Slot] => [
      key,
      {
        ...slot,
        variable: moved(slot.variable),
        made: moved(slot.made),
        inLives: moved(slot.inLives),
        outsideLives: moved(slot.outsideLives),
      },
    ]);
    this.standIn = {
      index: NO_SEAT,
      slots: new Map(slots),
      alive: moved(first.alive),
      fate: moved(first.fate),
      lives: moved(first.lives),
      endings: first.endings.map(moved),
      columns: [...own.values()],
    };
  }

  /** The seats that it may be. Where all are alike, the first is as good as any. */
  candidates(fixed?: number): Seat[] {
    const { seats, isAlike, recruits } = this.party;
    if (fixed !== undefined) return [seats[fixed]!];
    return isAlike && !recruits ? seats.slice(0, 1) : seats;
  }

  /** What a variable of the stand-in stands for, in each of these seats. Nothing for any other variable. */
  meaningsOf(variable: Variable, seats: Seat[]): Variable[] | undefined {
    const column = variable - this.standIn.columns[0]!;
    return column >= 0 && column < this.standIn.columns.length
      ? seats.map(({ columns }) => columns[column]!)
      : undefined;
  }

  /** The value, with the stand-in's variables read from whichever of these seats was picked. */
  resolved(value: Value, seats: Seat[]): Value {
    const among = (meanings: Variable[], first: number, last: number): Value => {
      if (first === last) return read(meanings[first - 1]!);
      const middle = (first + last) >> 1;
      const isEarly = binary(
        "le",
        read((this.number ??= addVariable(this.variables, "seat", "total"))),
        constant(middle),
      );
      return pick(isEarly, among(meanings, first, middle), among(meanings, middle + 1, last));
    };
    return replaceReads(value, (variable) => {
      const meanings = this.meaningsOf(variable, seats);
      return meanings && among(meanings, 1, meanings.length);
    });
  }

  /** Steps that pick the seat, for the end of the setup. */
  picking(place: Place): Step[] {
    const faces = constant(this.party.seats.length);
    return this.number === undefined ? [] : [{ do: "roll", variable: this.number, count: ONE, faces, place }];
  }
}
