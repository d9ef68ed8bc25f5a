import { COSTS } from "../exact/costs.js";
import { Elimination, type Moves } from "../exact/eliminate.js";
import { DOUBLES } from "../exact/weights.js";
import { STAY, type Values } from "./values.js";

// Policy iteration (Howard, "Dynamic programming and Markov processes", 1960): find exactly what the present moves are worth,
// switch to any that then look better, and stop when none does. It never stops just because the values have stopped changing.
//
// Most cycles go through a few states, such as the start of a turn. Only those `heads` are unknowns, and one sweep writes
// every other state as a constant plus so much of each head. A whole turn of Pig is then one equation in one unknown.

/** With more heads than this, every state is an unknown of a sparse system. */
const MOST_HEADS = 12;
/** In a state's form: what it gains before it meets a head, its chance of meeting none, and then of meeting each. */
const GAIN = 0;
const OUT = 1;
const HEADS = 2;

export class PolicyIteration {
  /** For each state being solved, its place among them, from 1. */
  private readonly places: Int32Array;
  private members: ArrayLike<number> = [];
  private heads: number[] = [];
  /** By place: the number of the head, from 1. */
  private headAt = new Int32Array(0);
  private forms = new Float64Array(0);
  private width = 0;
  /** Neighbouring components are often alike, so each starts from what the last was worth. */
  private guess = 0;

  constructor(private readonly values: Values) {
    this.places = new Int32Array(values.process.size);
  }

  /** Takes up these states. Those that they lead to must have their values. Each should come after those that it leads to, where it can. */
  start(members: ArrayLike<number>): void {
    const { places } = this;
    const { begin, end, to } = this.values.moves;
    for (let at = 0; at < this.members.length; at++) places[this.members[at]!] = 0;
    for (let at = 0; at < members.length; at++) places[members[at]!] = at + 1;
    this.members = members;
    this.heads = [];
    this.headAt = new Int32Array(members.length + 1);
    for (let at = 0; at < members.length; at++)
      for (let move = begin[members[at]!]!; move < end[members[at]!]!; move++) {
        const place = places[to[move]!]!;
        if (place > at && this.headAt[place] === 0) this.headAt[place] = this.heads.push(to[move]!);
      }
    this.width = this.heads.length > MOST_HEADS ? 0 : HEADS + this.heads.length;
    if (this.forms.length < (members.length + 1) * this.width)
      this.forms = new Float64Array(2 * (members.length + 1) * this.width);
  }

  /** Whether it is plain that every way of playing leaves these states, for others of finite worth. */
  isSurelyLeft(): boolean {
    const { members, places, values } = this;
    const { begin, end, to } = values.moves;
    const leaves = new Uint8Array(members.length + 1).fill(1, 0, 1);
    let found = 0;
    for (let sweep = 0; sweep < 4 && found < members.length; sweep++)
      for (let at = 0; at < members.length; at++) {
        if (leaves[at + 1]) continue;
        const state = members[at]!;
        let leaving = 0;
        for (let move = begin[state]!; move < end[state]!; move++) {
          if (!Number.isFinite(values.of[to[move]!])) return false;
          leaving += leaves[places[to[move]!]!]!;
        }
        if (leaving < (values.process.isChance[state] ? 1 : end[state]! - begin[state]!)) continue;
        leaves[at + 1] = 1;
        found++;
      }
    return found === members.length;
  }

  /** Solves states that are surely left, so that any moves will do to start from. */
  run(): void {
    for (const head of this.heads) this.values.of[head] = this.guess;
    this.sweep(true);
    do this.evaluate();
    while (this.sweep(true));
  }

  /** Solves states from the present policy, which must leave them. Gives up, with `false`, at a better one that does not. */
  runFrom(leaves: () => boolean): boolean {
    this.sweep(false);
    do {
      if (!leaves()) return false;
      this.evaluate();
    } while (this.sweep(true));
    return true;
  }

  /** Works out each state from the heads, picking better moves on the way if it `improves`. Gives whether it picked any. */
  private sweep(improves: boolean): boolean {
    const { members, values, headAt } = this;
    const { of, policy, moves, stays } = values;
    const { isChance } = values.process;
    let isChanged = false;
    values.budget.spend(members.length * (1 + this.width));
    for (let at = 0; at < members.length; at++) {
      const state = members[at]!;
      let worth: number;
      if (isChance[state]) worth = values.meanAt(state);
      else {
        const present = policy[state]!;
        worth = present === STAY ? stays.get(state)! : values.worthOf(present);
        for (let move = moves.begin[state]!; improves && move < moves.end[state]!; move++) {
          if (move === present || !values.beats(values.worthOf(move), worth)) continue;
          worth = values.worthOf(move);
          policy[state] = move;
        }
        if (improves && stays.size > 0 && values.beats(stays.get(state) ?? -Infinity, worth)) {
          worth = stays.get(state)!;
          policy[state] = STAY;
        }
        isChanged ||= policy[state] !== present;
      }
      if (headAt[at + 1] === 0) of[state] = worth;
      if (this.width > 0) this.writeForm(state, at + 1);
    }
    return isChanged;
  }

  private writeForm(state: number, place: number): void {
    const { forms, width, values, places, headAt } = this;
    const { moves, process } = values;
    const at = place * width;
    const picked = values.policy[state]!;
    const isChance = process.isChance[state] === 1;
    for (let item = 0; item < width; item++) forms[at + item] = 0;
    if (picked === STAY) {
      forms[at + GAIN] = values.stays.get(state)!;
      forms[at + OUT] = 1;
      return;
    }
    forms[at + GAIN] = values.gainOf(state, picked);
    for (let move = picked, end = isChance ? moves.end[state]! : picked + 1; move < end; move++) {
      const chance = isChance ? process.weights[move]! : 1;
      const next = places[moves.to[move]!]!;
      if (next === 0) {
        forms[at + GAIN]! += chance * values.of[moves.to[move]!]!;
        forms[at + OUT]! += chance;
      } else if (headAt[next] !== 0) forms[at + HEADS + headAt[next]! - 1]! += chance;
      else for (let item = 0; item < width; item++) forms[at + item]! += chance * forms[next * width + item]!;
    }
  }

  /** Gives the heads their worth under the present policy. */
  private evaluate(): void {
    const { values } = this;
    const { unknowns, rows, gains } = this.width > 0 ? this.systemOfHeads() : this.sparseSystem();
    const solved = new Elimination(rows, false, DOUBLES, values.budget).values(gains);
    unknowns.forEach((state, index) => (this.guess = values.of[state] = solved[index]!));
  }

  private systemOfHeads() {
    const { heads, width } = this;
    const forms = heads.map((head) =>
      this.forms.subarray(this.places[head]! * width, (this.places[head]! + 1) * width),
    );
    const rows = forms.map((form) => ({
      to: new Map([...form.subarray(HEADS).entries()].filter(([, chance]) => chance > 0)),
      out: form[OUT]!,
    }));
    return { unknowns: heads, rows, gains: forms.map((form) => form[GAIN]!) };
  }

  private sparseSystem() {
    const { values, places } = this;
    const { moves, process } = values;
    // The others are eliminated first, which adds the fewest entries.
    const unknowns = [
      ...Array.from(this.members).filter((_, at) => this.headAt[at + 1] === 0),
      ...this.heads.toSorted((a, b) => a - b),
    ];
    const indexes = new Int32Array(unknowns.length + 1);
    unknowns.forEach((state, index) => (indexes[places[state]!] = index));
    values.budget.spend(COSTS.componentState * unknowns.length);
    const gains: number[] = [];
    const rows = unknowns.map((state, index): Moves<number> => {
      const picked = values.policy[state]!;
      const isChance = process.isChance[state] === 1;
      gains[index] = picked === STAY ? values.stays.get(state)! : values.gainOf(state, picked);
      const row = { to: new Map<number, number>(), out: picked === STAY ? 1 : 0 };
      for (let move = picked, end = isChance ? moves.end[state]! : picked + 1; picked !== STAY && move < end; move++) {
        const chance = isChance ? process.weights[move]! : 1;
        const next = moves.to[move]!;
        const column = indexes[places[next]!]!;
        if (places[next] !== 0) row.to.set(column, chance + (row.to.get(column) ?? 0));
        else {
          gains[index] += chance * values.of[next]!;
          row.out += chance;
        }
      }
      return row;
    });
    return { unknowns, rows, gains };
  }
}
