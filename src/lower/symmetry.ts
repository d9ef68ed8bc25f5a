import type { Peers, Symmetry, Variable } from "../program/program.js";
import type { Party, Symbols } from "./symbols.js";

/** What one question reads that could tell items or seats apart. */
export interface Sight {
  /** Variables that it reads by their place, and not with all their like. */
  singledOut: ReadonlySet<Variable>;
  /** Variables of seats that it reads even if the soul has ended. */
  readWhenEnded: ReadonlySet<Variable>;
  /** For each seat, the totals that it keeps there, in one order. */
  totals: Variable[][];
  /** All that it and the rules read. */
  reads: (variable: Variable) => boolean;
}

/** `recruit` fills the first free seat, which is as good as any if nothing can tell the free seats apart. */
function areFreeSeatsAlike({ seats, readWhenEnded }: Party, sight: Sight): boolean {
  return seats.every(({ index, columns, alive, slots }) => {
    const isSeen = (variable: Variable) => readWhenEnded.has(variable) || sight.readWhenEnded.has(variable);
    const passing = [...slots.values()].filter((slot) => slot.inLives ?? slot.outsideLives);
    return (
      sight.totals[index]!.length === 0 &&
      !columns.some((variable) => variable !== alive && isSeen(variable)) &&
      !passing.some(({ variable, made }) => sight.reads(variable) || sight.reads(made ?? variable))
    );
  });
}

function peersOfSeats(party: Party, sight: Sight): Peers[] {
  if (!party.isAlike || (party.recruits && !areFreeSeatsAlike(party, sight))) return [];
  return [party.seats.map(({ index, columns }) => [...columns, ...sight.totals[index]!])];
}

/** The states that a question cannot tell apart. */
export function symmetryOf({ peers, party }: Symbols, sight: Sight): Symmetry {
  const all = [...peers, ...(party ? peersOfSeats(party, sight) : [])];
  const isMoot = (variable: Variable) => !party!.readWhenEnded.has(variable) && !sight.readWhenEnded.has(variable);
  return {
    peers: all.map((items) => items.filter((item) => !item.some((variable) => sight.singledOut.has(variable)))),
    moot: (party?.seats ?? []).map(({ alive, columns }) => ({
      alive,
      variables: columns.filter((variable) => variable !== alive && isMoot(variable)),
    })),
  };
}
