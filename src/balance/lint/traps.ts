import { unlessTooBig } from "../../exact/budget.js";
import { type Chain, ENDED } from "../../exact/chain.js";
import { snapshotEver } from "../../exact/ever.js";
import { MOST } from "../../language/limits.js";
import { type NamedOf, namedOf } from "../../language/syntax.js";
import { RangeAnalysis, UNBORN } from "../../program/passes/analyse.js";
import { FATE } from "../../program/program.js";
import { upTo } from "../../program/tuples.js";
import { exploreAll, nextStates, type Trial, valueIn } from "./trial.js";

const MOST_TRIES = 200;

/** States from which no soul can end. */
export interface Trap {
  /** The plainest test on one state that only trapped souls pass. */
  sign?: { state: NamedOf<"state">; words: string } | undefined;
  isEveryone: boolean;
  chance: number | undefined;
}

/** A trap if there surely is one; `false` if there surely is none; otherwise nothing. */
export function findTrap(trial: Trial): Trap | false | undefined {
  const focus = trial.focus([]);
  const chain = trial.chain(focus, focus.carried);
  const isWhole = exploreAll(chain, trial.effort.states);
  const states = upTo(chain.size);
  const sources = states.map((): number[] => []);
  for (const state of states) for (const next of nextStates(chain, state)) sources[next]!.push(state);
  const mayEnd = new Set<number>();
  const free = (first: number) => {
    for (const queue = [first]; queue.length > 0;) {
      const state = queue.pop()!;
      if (!mayEnd.has(state)) queue.push(...sources[state]!);
      mayEnd.add(state);
    }
  };
  const ends = (state: number) => chain.next(state).outcomes.some((outcome) => chain.stateOf[outcome] === ENDED);
  for (const state of states) if (chain.isExplored(state) && ends(state)) free(state);
  // Where the chain stops short, only ranges can show that no end lies beyond.
  let tries = MOST_TRIES;
  for (const state of states.toReversed()) {
    if (mayEnd.has(state) || (chain.isExplored(state) && chain.next(state).cut === 0)) continue;
    if (tries-- <= 0 || mayEndByRanges(chain, state)) {
      free(state);
      tries -= MOST_TRIES / 4;
    }
  }
  if (mayEnd.size === states.length) return isWhole ? false : undefined;

  const ending = trial.chain(focus, []);
  const groups = unlessTooBig(() => snapshotEver(ending, 1e-15))?.groups;
  const chance = groups?.reduce((sum, group) => sum + (valueIn(ending, group.sight, FATE) === 0 ? group.chance : 0), 0);
  return { sign: signOf(trial, chain, mayEnd), isEveryone: mayEnd.size === 0, chance };
}

/** Unlike the chain, ranges cover every roll, however rare. */
function mayEndByRanges(chain: Chain<number>, state: number): boolean {
  const values = chain.valuesOf(state);
  const start = chain.carried.reduce(
    (env, variable, item) => env.with(variable, [values[item]!, values[item]!]),
    UNBORN,
  );
  return new RangeAnalysis().lifetime(chain.focus.program, start, MOST).ended !== undefined;
}

function signOf({ lowered: { work } }: Trial, chain: Chain<number>, mayEnd: Set<number>): Trap["sign"] {
  const sightOf = new Map(chain.stateOf.map((state, outcome) => [state, chain.sightOf[outcome]!]));
  sightOf.delete(ENDED);
  const signs = namedOf(work.rules, "state").flatMap((state) => {
    const { variable, kind, length } = work.slots.get(state.name.key)!;
    if (length || !chain.watched.includes(variable)) return [];
    const valuesWhere = (canEnd: boolean) =>
      [...sightOf].filter(([one]) => mayEnd.has(one) === canEnd).map(([, sight]) => valueIn(chain, sight, variable));
    const [free, trapped] = [valuesWhere(true), valuesWhere(false).toSorted((a, b) => a - b)];
    const [least, most] = [
      free.reduce((a, b) => Math.min(a, b), Infinity),
      free.reduce((a, b) => Math.max(a, b), -Infinity),
    ];
    const sign = (values: number[], words: string) => ({
      state,
      covers: values.length,
      words: `${state.name.text} ${words}`,
    });
    if (Array.isArray(kind)) {
      const only = trapped.filter((value) => !free.includes(value));
      return [sign(only, [...new Set(only)].map((value) => work.choices[value]).join(" or "))];
    }
    const [below, above] = [trapped.filter((value) => value < least), trapped.filter((value) => value > most)];
    const range = (values: number[], edge: number | undefined, side: string) =>
      sign(values, new Set(values).size > 1 ? `${edge} or ${side}` : `${edge}`);
    return [range(below, below.at(-1), "below"), range(above, above[0], "above")];
  });
  return mayEnd.size > 0
    ? signs.filter(({ covers }) => covers > 0).toSorted((a, b) => b.covers - a.covers)[0]
    : undefined;
}
