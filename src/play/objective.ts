import { mean } from "simple-statistics";
import { refuse } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import type { LoweredQuestion } from "../lower/lowered-question.js";
import { type LoweredQuestions, lowerQuestions } from "../lower/questions.js";
import type { DecisionSite, Lowered } from "../lower/symbols.js";
import { observe } from "../program/formula.js";
import { Interpreter } from "../program/interpret.js";
import { bound } from "../program/passes/bound.js";
import { capsOf, withCaps } from "../program/passes/caps.js";
import { withCountdown } from "../program/passes/countdown.js";
import { runningTotals } from "../program/passes/running-totals.js";
import { liveSet, membersOf, slice } from "../program/passes/slice.js";
import { FATE, LIVES, type Program, type Step, type Variable } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { mapProgram, readsOf, rewrite, someStep, substitute, writesOf } from "../program/walk.js";
import { slopeOf } from "./slope.js";

/** An aim, and the least of the rules that bears on it. */
export interface Objective {
  query: LoweredQuestion;
  /** What is averaged: the aim for each seat if it is about a seat picked at random, and else just `query`. */
  queries: LoweredQuestion[];
  horizon: number | "ever";
  /** All the rules, with the totals that the aim reads. A strategy is put into this. */
  whole: Program;
  /** Bounded, sliced and capped. */
  program: Program;
  /** What one life needs from the one before, but for the sums. */
  carried: Variable[];
  /** What the aim reads of a soul, but for the sums. */
  watched: Variable[];
  /** Running totals in which the aim is linear, with what one more of each adds to it. They are no part of any state. */
  sums: Map<Variable, number>;
  /** Counters that stop at these values. */
  caps: Map<Variable, number>;
}

export const hasDecision = (steps: Step[]): boolean => someStep(steps, (step) => step.do === "choose");

/** The program with these decisions made as is usual. By default that is all of them. */
export function playedAsUsual(
  { program, symbols }: Lowered,
  isUsual: (site: DecisionSite) => boolean = () => true,
): Program {
  if (symbols.decisions.size === 0) return program;
  const settle = (step: Step) => {
    const site = step.do === "choose" && symbols.decisions.get(step.id)!;
    return site && isUsual(site) ? substitute(site.usually) : [step];
  };
  return { ...program, life: rewrite(program.life, settle) };
}

/** A player knows how many turns of a loop are left, so a strategy must be able to read that. */
function withVisibleTurns(program: Program): Program {
  const variables = [...program.variables];
  const reveal = (step: Step) =>
    step.do === "loop" && hasDecision(step.body) ? withCountdown(step, variables) : [step];
  return { ...mapProgram(program, (steps) => rewrite(steps, reveal)), variables };
}

/** The player never knows which seat is picked, and so plays for the average over them. */
function lowerAim(lowered: Lowered, question: Question): LoweredQuestions {
  const first = lowerQuestions(lowered, [{ question, seat: 0 }]);
  if (first.queries[0]!.population.of !== "members") return first;
  return lowerQuestions(
    lowered,
    lowered.symbols.party!.seats.map(({ index }) => ({ question, seat: index })),
  );
}

function meanSlopeOf(queries: LoweredQuestion[], variable: Variable): number | undefined {
  const slopes = queries.map((query) => slopeOf(query, variable));
  return slopes.every((slope) => slope !== undefined) ? mean(slopes) : undefined;
}

/** What a player with this aim has to work out. */
export function objectiveOf(lowered: Lowered, aim: Question): Objective {
  const { program: asked, queries } = lowerAim(lowered, aim);
  const query = queries[0]!;
  const { horizon } = aim;
  const whole = withVisibleTurns(asked);
  const views = queries.flatMap(({ view }) => view);
  const own = writesOf(views);
  const viewed = [...readsOf(views)].filter((variable) => variable !== FATE && !own.has(variable));
  const bounded = bound(whole, horizon === "ever" ? horizon : Math.max(1, horizon));
  const sliced = slice(bounded, liveSet([FATE, ...viewed]));
  const steps = [...sliced.program.life, ...sliced.program.after];
  const carried = membersOf(sliced.carried).filter((variable) => variable !== FATE);

  const running =
    aim.statistic === "mean"
      ? runningTotals(
          steps,
          carried.filter((variable) => variable !== LIVES),
        )
      : [];
  const sums = new Map(running.flatMap((variable) => entryIf(variable, meanSlopeOf(queries, variable))));
  // With a horizon, the life is part of every state.
  const counters = carried.filter((variable) => !sums.has(variable) && (variable !== LIVES || horizon === "ever"));
  const caps = capsOf(counters, [...steps, ...views]);
  return {
    query,
    queries,
    horizon,
    whole,
    program: withCaps(sliced.program, caps),
    carried: horizon === "ever" ? counters : [LIVES, ...counters],
    watched: viewed.filter((variable) => !sums.has(variable)),
    sums,
    caps,
  };
}

const entryIf = (variable: Variable, value: number | undefined): [Variable, number][] =>
  value === undefined ? [] : [[variable, value]];

/** Gives what the aim is for a soul that stands as a frame says, leaving out the sums. */
export function payoffOf({ queries, watched, program }: Objective): (frame: Int32Array) => number {
  const variables = [FATE, ...watched];
  const seen = new Tuples(variables.length);
  const payoffs: number[] = [];
  let wholes: number[] | undefined;
  const viewer = new Interpreter(program, { roll: () => 0, count: (_, values) => (wholes = values) });
  const view = (query: LoweredQuestion) => {
    wholes = undefined;
    viewer.run(query.view);
    return (wholes && observe(query, wholes)?.value) ?? refuseRecord(query);
  };
  const payoffAt = (id: number) => {
    seen.copyTo(id, viewer.frame, variables);
    return mean(queries.map(view));
  };
  return (frame) => {
    const id = seen.add(frame, variables);
    return (payoffs[id] ??= payoffAt(id));
  };
}

function refuseRecord({ question, population: { records } }: LoweredQuestion): never {
  return refuse(
    `An aim counts all souls, and some do not record \`${records.join("` and `")}\` in life ${question.horizon}.`,
    question.subject.place,
    `\`total(${records[0]})\` adds it up over the lives, and counts every soul. For the latest value, keep it in \`state\`.`,
  );
}
