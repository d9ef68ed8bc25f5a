import type { Origin } from "../program/program.js";
import { type Place, refuse, textAt } from "../language/diagnostic.js";
import type { Step } from "../program/program.js";
import { escapesOf, writesOf } from "../program/walk.js";
import { Lowering } from "./lowering.js";

const LASTING: Origin[] = ["state", "deck", "mark", "record"];

/** Gives the steps of `work`, and refuses if they would change the soul, draw a card or make a decision. */
export function withoutEffects<T>(lowering: Lowering, place: Place, within: string, work: () => T): [Step[], T] {
  const [steps, result] = lowering.capture(work);
  const changed = [...writesOf(steps)].map((variable) => lowering.variables[variable]!.origin);
  if (changed.some((origin) => LASTING.includes(origin)) || escapesOf(steps).length > 0)
    refuse(
      `\`${textAt(place)}\` changes ${changed.includes("deck") ? "a deck" : "the soul"}, which no part of ${within} may do.`,
      place,
      "Work it out on the line before, with `let`.",
    );
  return [steps, result];
}
