import { RollError } from "../program/evaluate.js";
import type { PolicyIteration } from "./policy-iteration.js";
import { isStartOfLife } from "./process.js";
import { forceProgress } from "./progress.js";
import { type Allowed, Region } from "./region.js";
import { STAY, Unsolved, type Values } from "./values.js";

// States in which a player may be able to keep a soul for ever (de Alfaro, "Formal verification of probabilistic systems", 1997).
// Graph search first settles what is infinite:
//
// - where a soul can go round gaining and never losing, it is worth +∞;
// - where it can go round with no change to the aim, it may stay, and staying is worth what it stands at;
// - where it cannot be sure of ending, staying or gaining for ever, it loses for ever, and is worth -∞.
//
// Policy iteration does the rest, from moves that surely get out.

const ANY: Allowed = () => true;

function groupedBy(states: number[], keyOf: (state: number) => number): number[][] {
  const groups = new Map<number, number[]>();
  for (const state of states) (groups.get(keyOf(state)) ?? groups.set(keyOf(state), []).get(keyOf(state))!).push(state);
  return [...groups.values()];
}

class NeverEnding {
  private readonly region: Region;
  /** States that gain for ever, with the move that does so. */
  private readonly gaining = new Map<number, number>();
  /** The end components in which a soul can stay, with what that is worth. */
  private readonly homes: { states: number[]; worth: number }[] = [];

  constructor(
    private readonly values: Values,
    private readonly iteration: PolicyIteration,
    private readonly members: number[],
  ) {
    this.region = new Region(values, members);
  }

  solve(preferred: (state: number) => number): void {
    const { region, values, members } = this;
    this.refuseEndlessLoops();
    const neverLoses: Allowed = (state, move) => values.gainOf(state, move) >= 0;
    for (const states of region.endComponents(members, neverLoses)) this.addGaining(states, neverLoses);
    this.findHomes();
    const finite = this.solveFinite();

    // Among moves that are all as good, a soul may go round without ever getting what they are worth.
    const isBest: Allowed = (state, move) => values.isBest(state, move);
    const circling = region.endComponents(finite, isBest).flat();
    if (circling.some((state) => this.isLife(state) && values.beats(this.standing(state), values.of[state]!)))
      throw new Unsolved("no-limit");
    const content = this.homes.filter(({ states, worth }) => !values.beats(values.of[states[0]!]!, worth));
    if (circling.length > 0)
      forceProgress(
        values,
        region,
        finite,
        content.map(({ states }) => states),
        preferred,
      );
  }

  private isLife(state: number): boolean {
    return isStartOfLife(this.values.process, state);
  }

  private standing(state: number): number {
    return this.values.sign * this.values.process.amounts[state]!;
  }

  private readonly isLevel: Allowed = (state, move) => this.values.gainOf(state, move) === 0;

  /** To go round for ever within one life is an error in the rules. */
  private refuseEndlessLoops(): void {
    const { stops, stopOf } = this.values.process;
    const [spinning] = this.region.endComponents(
      this.members.filter((state) => !this.isLife(state)),
      ANY,
    );
    if (!spinning) return;
    const { fault } = stops[spinning.reduce((first, state) => Math.min(first, stopOf[state]!), Infinity)]!.loop!;
    throw new RollError(
      {
        ...fault,
        hint: "Some way of playing stays in it for ever. Give each turn a risk of leaving it, or a cost that cannot always be paid.",
      },
      [],
    );
  }

  /** If an end component has a move that gains, heads for it from everywhere in the component. */
  private addGaining(states: number[], isAllowed: Allowed): void {
    const inside = new Set(states);
    const isInside: Allowed = (state, move) =>
      inside.has(state) && inside.has(this.region.target(move)) && isAllowed(state, move);
    const gains = this.region.having(
      states,
      (state, move) => isInside(state, move) && this.values.gainOf(state, move) > 0,
    );
    for (const [state, move] of this.region.attract(gains, isInside)) this.gaining.set(state, move);
  }

  private findHomes(): void {
    for (const level of this.region.endComponents(this.members, this.isLevel)) {
      const within = level.filter((state) => !this.isLife(state));
      for (const alike of groupedBy(
        level.filter((state) => this.isLife(state)),
        (state) => this.standing(state),
      ))
        for (const states of this.region.endComponents([...within, ...alike], this.isLevel)) {
          const worth = this.standing(alike[0]!);
          this.homes.push({ states, worth });
          for (const state of states) if (this.isLife(state)) this.values.stays.set(state, worth);
        }
    }
  }

  /** The states from which a soul can be sure not to lose for ever, each with a move that makes sure. */
  private safeMoves(): Map<number, number> {
    const { region, values } = this;
    for (let safe = new Set(this.members); ;) {
      const isSafe = (next: number) => (region.has(next) ? safe.has(next) : values.of[next]! > -Infinity);
      const isSure = (state: number) => region.allowedMoves(state, (_, move) => isSafe(region.target(move))).length > 0;
      const sure = new Set([...safe].filter(isSure));
      const isAllowed: Allowed = (state, move) => sure.has(state) && isSafe(region.target(move));
      const goals = region.having(sure, (state, move) => isAllowed(state, move) && !region.has(region.target(move)));
      for (const state of sure) if (values.stays.has(state)) goals.set(state, STAY);
      for (const [state, move] of this.gaining) goals.set(state, move);
      if (region.attract(goals, isAllowed).size === safe.size) return goals;
      safe = new Set(goals.keys());
    }
  }

  /** Gives every state its worth, and lists those of finite worth. */
  private solveFinite(): number[] {
    const { region, values, members } = this;
    for (;;) {
      const safe = this.safeMoves();
      const isInfinite = (next: number) => !region.has(next) && values.of[next] === Infinity;
      const seeds = new Map([
        ...region.having(safe.keys(), (_, move) => isInfinite(region.target(move))),
        ...this.gaining,
      ]);
      const infinite = region.attract(seeds, (state) => safe.has(state));
      const finite = members.filter((state) => safe.has(state) && !infinite.has(state));
      const doomed = members.filter((state) => !safe.has(state));
      for (const state of members) values.of[state] = infinite.has(state) ? Infinity : safe.has(state) ? 0 : -Infinity;
      for (const state of finite) if (!values.process.isChance[state]) values.policy[state] = safe.get(state)!;

      let caught: number[] = [];
      this.iteration.start(finite);
      if (this.iteration.runFrom(() => (caught = this.caughtAmong(finite)).length === 0)) {
        for (const [state, move] of infinite) values.forced.set(state, move);
        this.checkDoomed(doomed);
        return finite;
      }
      // A policy that is better and yet never gets out must gain on each round.
      const known = this.gaining.size;
      for (const states of region.endComponents(caught, this.isPlayed)) this.addGaining(states, this.isPlayed);
      if (this.gaining.size === known) throw new Unsolved("no-limit");
    }
  }

  private readonly isPlayed: Allowed = (state, move) =>
    this.values.process.isChance[state] === 1 || this.values.policy[state] === move;

  /** Those of the states that the present policy never gets out of. */
  private caughtAmong(states: number[]): number[] {
    const inside = new Set(states);
    const leaving = this.region.having(
      states,
      (state, move) => this.isPlayed(state, move) && !inside.has(this.region.target(move)),
    );
    for (const state of states) if (this.values.policy[state] === STAY) leaving.set(state, STAY);
    this.region.attract(leaving, this.isPlayed);
    return states.filter((state) => !leaving.has(state));
  }

  /** They are worth -∞ only if every way of going round them loses. */
  private checkDoomed(doomed: number[]): void {
    const { region } = this;
    const canGain = (states: number[]) => {
      const inside = new Set(states);
      return (
        region.having(states, (state, move) => inside.has(region.target(move)) && this.values.gainOf(state, move) > 0)
          .size > 0
      );
    };
    if (region.endComponents(doomed, this.isLevel).length > 0 || region.endComponents(doomed, ANY).some(canGain))
      throw new Unsolved("no-limit");
  }
}

/** Solves one strongly connected component that a soul may never leave. `preferred` is the move to keep in a tie, if it gets there. */
export function solveNeverEnding(
  values: Values,
  iteration: PolicyIteration,
  members: number[],
  preferred: (state: number) => number,
): void {
  new NeverEnding(values, iteration, members).solve(preferred);
}
