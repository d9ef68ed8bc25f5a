import { refuse } from "../language/diagnostic.js";
import { aimUnder, printChange } from "../language/settings.js";
import type { Change, Question, Rules } from "../language/syntax.js";
import type { Detail } from "../lower/lowering.js";
import { type DecisionSite, type Lowered, withoutSymmetry } from "../lower/symbols.js";
import { bound } from "../program/passes/bound.js";
import { printProgram } from "../program/print.js";
import { lowerSystem, type System } from "../system/system.js";
import { type Terms, termsOf, withArticle } from "../text/words.js";
import { explore } from "./explore.js";
import { hasDecision, objectiveOf, playedAsUsual } from "./objective.js";
import { Solution } from "./solution.js";
import { playedBy, playedIndifferently } from "./strategy.js";
import { UsualPlay } from "./usual.js";
import type { Failure } from "./values.js";

/** How the decisions were made. */
export type Play = { how: "usual" } | { how: "best"; aim: string };

/** Rules as a program of plain chance. */
export interface Played extends Lowered {
  /** Absent if the rules have no decision. */
  play?: Play;
  /** Under best play, if any decision bears on the aim: what the aim comes to, how many states that took, and whether any dice were cut. */
  best?: { value: number; states: number; isCut: boolean };
  /** The same, for a story. */
  solution?: Solution;
}

export const signOf = ({ seeks }: Question): 1 | -1 => (seeks === "lowest" ? -1 : 1);

/** Best play for an aim, with the decisions that `isUsual` picks left as usual. Nothing if no other bears on the aim. */
export function solveAim(
  lowered: Lowered,
  aim: Question,
  isUsual?: (site: DecisionSite) => boolean,
): Solution | undefined {
  const program = isUsual ? playedAsUsual(lowered, isUsual) : lowered.program;
  const objective = objectiveOf({ ...lowered, program }, aim);
  if (!hasDecision(objective.program.life)) return undefined;
  const process = explore(objective);
  return new Solution(process, new UsualPlay(process, lowered.symbols), signOf(aim));
}

const failuresOf = ({ trial }: Terms): Record<Failure, string> => ({
  "no-limit": `has no limit that Bardo can find: ${withArticle(trial)} may never end, and what is asked may go on changing both ways`,
  "too-close": `cannot be solved exactly: ${withArticle(trial)} can last so long that options too close to tell apart could decide it`,
});

const refuseUnsolved = ({ text }: Question, { failure }: Solution, terms: Terms): never =>
  refuse(`\`${text}\` ${failuresOf(terms)[failure]}.`, undefined, `Ask \`after\` some ${terms.lives}.`);

/** The rules as they are played by a solution. */
export function playedFor(lowered: Lowered, aim: Question, solution: Solution | undefined, detail?: Detail): Played {
  const symbols = withoutSymmetry(lowered.symbols);
  const play = { how: "best", aim: aim.text } as const;
  if (!solution) return { symbols, program: playedIndifferently(lowered, aim.horizon), play };
  const best = {
    value: solution.value ?? refuseUnsolved(aim, solution, termsOf(lowered.symbols.rules)),
    states: solution.process.size,
    isCut: solution.process.isCut,
  };
  const isTold = detail === "story";
  return { symbols, program: playedBy(solution, symbols, isTold), play, best, ...(isTold && { solution }) };
}

const MOST_KEPT = 16;
/** A report or a check asks many questions under one strategy. */
const solved = new WeakMap<Rules, Map<string, Played>>();

/** The system as a program of plain chance, with `more` changes after its own. Decisions follow the aim in force, if there is one. */
export function lowerPlayed(system: System, more: Change[] = [], detail: Detail = "plain"): Played {
  const { rules } = system;
  const changes = [...system.changes, ...more];
  const aim = aimUnder(rules, changes);
  const kept = solved.get(rules) ?? solved.set(rules, new Map()).get(rules)!;
  const key = [detail, ...changes.map(printChange)].join("\n");
  if (kept.has(key)) return kept.get(key)!;

  const lowered = lowerSystem(system, more, detail);
  if (!hasDecision(lowered.program.life)) return lowered;
  if (!aim) return { symbols: lowered.symbols, program: playedAsUsual(lowered), play: { how: "usual" } };
  const played = playedFor(lowered, aim, solveAim(lowered, aim), detail);
  if (kept.size === MOST_KEPT) kept.delete(kept.keys().next().value!);
  if (!played.solution) kept.set(key, played);
  return played;
}

/** The intermediate form, as it stands for `lives` lives. */
export const showProgram = (system: System, lives = 10): string =>
  printProgram(bound(lowerPlayed(system).program, lives));
