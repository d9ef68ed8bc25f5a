import type { ClosedClass } from "./closed-class.js";
import type { Distribution, Share } from "./distribution.js";

/** Souls that look alike at some horizon. */
export interface Group<W> extends Share<W> {
  observation: number;
  /** They ended before the last life, so they have none of its marks or records. */
  endedEarlier: boolean;
  /** For souls that never end: the class that they stay in, and their state. Their `sums` are then not known. */
  endless?: { within: ClosedClass<W>; state: number };
}

export interface Snapshot<W> {
  groups: Group<W>[];
  /** The chance of all souls that were not followed. */
  cut: number;
  /** Where parts were iterated: the most by which any chance or sum may be off, as a share of it. */
  error?: number;
  /** Under `ever`, those of them that got past the explored states: their chance, and how they looked on the way out. */
  frontier?: { chance: number; observations: number[] };
}

export const groupsOf = <W>(byObservation: Distribution<W>, endedEarlier: boolean): Group<W>[] =>
  byObservation.members.map((observation) => ({ ...byObservation.get(observation), observation, endedEarlier }));
