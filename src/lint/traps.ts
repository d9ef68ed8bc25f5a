import { unlessTooBig } from "../exact/budget.js";
import { type Chain, ENDED } from "../exact/chain.js";
import { snapshotEver } from "../exact/ever.js";
import type { Place } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { namedOf } from "../language/syntax.js";
import { slotNamed } from "../lower/symbols.js";
import { RangeAnalysis, UNBORN } from "../program/passes/analyse.js";
import { FATE } from "../program/program.js";
import { upTo } from "../text/lists.js";
import { exploreAll, type LintCase, nextStates, valueIn } from "./case.js";
import type { TrapSign } from "./finding.js";

const MOST_TRIES = 200;

/** States from which no soul can end. */
export interface Trap {
  sign?: { place: Place; test: TrapSign } | undefined;
  isEveryone: boolean;
  /** Of never ending. It takes a solve of its own. */
  chance: () => number | undefined;
}

/** A trap if there surely is one; `false` if there surely is none; otherwise nothing. */
export function findTrap(lintCase: LintCase): Trap | false | undefined {
  const sliced = lintCase.smallSlice([]);
  const chain = lintCase.chain(sliced, sliced.carried);
  const isWhole = exploreAll(chain, lintCase.effort.states);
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
  return {
    sign: signOf(lintCase, chain, mayEnd),
    isEveryone: mayEnd.size === 0,
    chance: () => chanceOfNoEnd(lintCase),
  };
}

function chanceOfNoEnd(lintCase: LintCase): number | undefined {
  const ending = lintCase.chain(lintCase.slice([]), []);
  return unlessTooBig(() => snapshotEver(ending, 1e-15))?.groups.reduce(
    (sum, group) => sum + (valueIn(ending, group.observation, FATE) === 0 ? group.chance : 0),
    0,
  );
}

/** Unlike the chain, ranges cover every roll, however rare. */
function mayEndByRanges(chain: Chain<number>, state: number): boolean {
  const values = chain.valuesOf(state);
  const start = chain.carried.reduce(
    (env, variable, item) => env.with(variable, [values[item]!, values[item]!]),
    UNBORN,
  );
  return new RangeAnalysis().lifetime(chain.sliced.program, start, MOST).ended !== undefined;
}

function signOf({ lowered: { symbols } }: LintCase, chain: Chain<number>, mayEnd: Set<number>): Trap["sign"] {
  const observationOf = new Map(chain.stateOf.map((state, outcome) => [state, chain.observationOf[outcome]!]));
  observationOf.delete(ENDED);
  const signs = namedOf(symbols.rules, "state").flatMap((state): { place: Place; covers: number; test: TrapSign }[] => {
    const { variable, kind, length } = slotNamed(symbols, state.name.key);
    if (length || (symbols.party && !state.isShared) || !chain.watched.includes(variable)) return [];
    const valuesWhere = (canEnd: boolean) =>
      [...observationOf]
        .filter(([one]) => mayEnd.has(one) === canEnd)
        .map(([, observation]) => valueIn(chain, observation, variable));
    const [free, trapped] = [valuesWhere(true), valuesWhere(false).toSorted((a, b) => a - b)];
    const [least, most] = [
      free.reduce((a, b) => Math.min(a, b), Infinity),
      free.reduce((a, b) => Math.max(a, b), -Infinity),
    ];
    const { text: name, place } = state.name;
    if (kind.is === "choice") {
      const only = trapped.filter((value) => !free.includes(value));
      return [
        {
          place,
          covers: only.length,
          test: { state: name, choices: [...new Set(only)].map((value) => symbols.choices[value]!) },
        },
      ];
    }
    const beyond = (values: number[], value: number | undefined, side: "below" | "above") => ({
      place,
      covers: values.length,
      test: { state: name, value: value ?? 0, orBeyond: new Set(values).size > 1 ? side : undefined },
    });
    const below = trapped.filter((value) => value < least);
    const above = trapped.filter((value) => value > most);
    return [beyond(below, below.at(-1), "below"), beyond(above, above[0], "above")];
  });
  return mayEnd.size > 0
    ? signs.filter(({ covers }) => covers > 0).toSorted((a, b) => b.covers - a.covers)[0]
    : undefined;
}
