import { not, read, when } from "../program/build.js";
import { liveSet, slice } from "../program/passes/slice.js";
import { FATE, LIVES, type Program, type Step, type Variable } from "../program/program.js";
import { escapesOf, readsOf, writesOf } from "../program/walk.js";
import { groupedBy } from "../text/lists.js";

// Members who cannot affect one another are independent, so each is solved alone.

/** The one seat whose variables are all that a step mentions, if there is one. */
function seatOf(step: Step, { variables }: Program): number | undefined {
  const mentioned = [...readsOf([step]), ...writesOf([step])].filter((variable) => variable !== LIVES);
  const [seat, ...others] = new Set(mentioned.map((variable) => variables[variable]!.seat));
  return others.length === 0 && escapesOf([step]).length === 0 && seat !== undefined && seat >= 0 ? seat : undefined;
}

/**
 * For each seat, a program of that member alone, which ends when the member does. Nothing if, as far as the `watched`
 * variables go, anything is shared. `living` has each seat's `alive`.
 */
export function seatsApart(whole: Program, watched: Variable[], living: Variable[]): Program[] | undefined {
  if (living.length < 2) return undefined;
  const { program } = slice(whole, liveSet([FATE, ...watched, ...living]));
  const endsParty = (step: Step) => step.do === "end" || (step.do === "if" && step.yes[0]?.do === "end");
  const life = program.life.filter((step) => !endsParty(step));
  const [setups, lives, afters] = [program.setup, life, program.after].map((steps) =>
    groupedBy(steps, (step) => seatOf(step, program)),
  );
  if ([setups, lives, afters].some((bySeat) => bySeat!.has(undefined))) return undefined;
  return living.map((alive, seat) => ({
    variables: program.variables,
    setup: setups!.get(seat) ?? [],
    life: [...(lives!.get(seat) ?? []), ...when(not(read(alive)), [{ do: "end", fate: 1 }])],
    after: afters!.get(seat) ?? [],
  }));
}
