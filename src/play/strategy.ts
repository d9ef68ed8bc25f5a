import { LEAST } from "../language/limits.js";
import type { DecisionSite, Lowered, Symbols } from "../lower/symbols.js";
import { binary, constant, read, when } from "../program/build.js";
import { tableOf } from "../program/lookup.js";
import { standIn } from "../program/options.js";
import { addVariable, LIVES, type Program, type Step, type StepOf, type Variable } from "../program/program.js";
import { rewrite, rollsDice, substitute } from "../program/walk.js";
import { decisionAt, START, type Stop } from "./process.js";
import type { Solution } from "./solution.js";

// Puts a solution into the program, so that every engine sees plain chance again. Each decision becomes a `lookup`.

/** The moves that the strategy may make. There are several only if the usual one among them depends on more than the state. */
function movesAt(solution: Solution, state: number, site: DecisionSite): number[] {
  const isSettled = solution.values.forced.has(state) || solution.usual.isKnownAt(state) || rollsDice(site.usually);
  return isSettled ? [solution.moveAt(state)] : solution.bestMoves(state);
}

/** For each stop, the states that the strategy can come to, and the options that it may take in each. */
function reachedBy(solution: Solution, { decisions }: Symbols): Map<Stop, { row: number; options: number[] }[]> {
  const { process } = solution;
  const { begin, end, to } = process.moves;
  const reached = new Map<Stop, { row: number; options: number[] }[]>();
  const isMet = new Uint8Array(process.size);
  const queue = [START];
  const meet = (move: number) => {
    if (isMet[to[move]!] === 0) queue.push(to[move]!);
    isMet[to[move]!] = 1;
  };
  for (const state of queue) {
    const decision = decisionAt(process, state);
    if (!decision) {
      for (let move = begin[state]!; move < end[state]!; move++) meet(move);
      continue;
    }
    const moves = movesAt(solution, state, decisions.get(decision.id)!);
    const stop = process.stops[process.stopOf[state]!]!;
    if (!reached.has(stop)) reached.set(stop, []);
    reached.get(stop)!.push({ row: process.rowOf[state]!, options: moves.map((move) => process.options[move]!) });
    moves.forEach(meet);
  }
  return reached;
}

/** Rows whose last key is the usual option: it is kept if it is among the best, and otherwise the first of those is taken. */
function rowsByUsual(keys: Int32Array, options: number[]): number[][] {
  const usuals = new Set(options.flatMap((option) => [option - 1, option, option + 1]).map((option) => option | 0));
  return [...usuals].map((usual) => [...keys, usual, options.includes(usual) ? usual : options[0]!]);
}

const withinHorizon = (horizon: number | "ever", best: Step[], usually: Step[]) =>
  horizon === "ever" ? best : when(binary("le", read(LIVES), constant(horizon)), best, substitute(usually));

/** Where all options are equally good: the usual one, or the first listed if `usually` rolls dice. */
function indifferently(
  { variable, options }: StepOf<"choose">,
  usually: Step[],
  horizon: number | "ever",
  fresh: () => Variable,
): Step[] {
  if (!rollsDice(usually)) return substitute(usually);
  return withinHorizon(horizon, standIn(variable, constant(LEAST), { options, overflow: undefined, fresh }), usually);
}

/** Best play for an aim on which no decision bears. */
export function playedIndifferently({ program, symbols }: Lowered, horizon: number | "ever"): Program {
  const variables = [...program.variables];
  const life = rewrite(program.life, (step) =>
    step.do === "choose"
      ? indifferently(step, symbols.decisions.get(step.id)!.usually, horizon, () => addVariable(variables))
      : [step],
  );
  return { ...program, life, variables };
}

/** The whole program, played by the solution. With `isTold`, each decision notes its situation for `trace`. */
export function playedBy(solution: Solution, symbols: Symbols, isTold: boolean): Program {
  const { whole, horizon, caps, sums } = solution.process.objective;
  const variables = [...whole.variables];
  const fresh = () => addVariable(variables);
  const reached = new Map(
    [...reachedBy(solution, symbols)].map(([stop, states]) => [stop.point!.decision!.id, { stop, states }]),
  );
  const keyFor = (variable: Variable) => {
    const cap = variable === LIVES && horizon !== "ever" ? horizon : caps.get(variable);
    return cap === undefined ? read(variable) : binary("min", read(variable), constant(cap));
  };

  const decide = (step: StepOf<"choose">): Step[] => {
    const { id, variable, options } = step;
    const { usually, statement } = symbols.decisions.get(id)!;
    const found = reached.get(id);
    if (!found) return indifferently(step, usually, horizon, fresh);
    const { stop, states } = found;
    const needsUsual = states.some((state) => state.options.length > 1);
    const rows = states.flatMap(({ row, options: best }) =>
      needsUsual ? rowsByUsual(stop.states.get(row), best) : [[...stop.states.get(row), 0, best[0]!]],
    );
    const wanted = fresh();
    const situation = { kind: "situation", id, place: statement.place } as const;
    const telling: Step = {
      do: "note",
      note: situation,
      values: [...stop.keys.map(keyFor), ...[...sums.keys()].map(read)],
    };
    const best: Step[] = [
      ...(isTold ? [telling] : []),
      ...(needsUsual ? substitute(usually) : []),
      {
        do: "lookup",
        variable: wanted,
        keys: [...stop.keys.map(keyFor), needsUsual ? read(variable) : constant(0)],
        table: tableOf(rows),
      },
      // Only a roll too rare to be listed could need this, but it also shows the ranges that an option is open.
      ...standIn(variable, read(wanted), { options, overflow: undefined, fresh }),
    ];
    return withinHorizon(horizon, best, usually);
  };
  const life = rewrite(whole.life, (step) => (step.do === "choose" ? decide(step) : [step]));
  return { ...whole, life, variables };
}

/** In a situation that `playedBy` noted: each option, with what the aim comes to on average once it is taken. */
export function worthsIn(
  { process, values }: Solution,
  id: number,
  situation: number[],
): { option: number; worth: number }[] {
  const index = process.stops.findIndex(({ point }) => point?.decision?.id === id);
  const { states, keys } = process.stops[index]!;
  const row = states.add(
    situation,
    keys.map((_, item) => item),
  );
  const state = process.rowOf.findIndex((one, at) => one === row && process.stopOf[at] === index);
  const slopes = [...process.objective.sums.values()];
  const soFar = slopes.reduce((sum, slope, item) => sum + slope * situation[keys.length + item]!, 0);
  const worths = [];
  for (let move = process.moves.begin[state]!; move < process.moves.end[state]!; move++)
    worths.push({ option: process.options[move]!, worth: soFar + values.sign * values.worthOf(move) });
  return worths;
}
