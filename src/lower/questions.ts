import { Problems } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import { binary, constant, read, set, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { addVariable, type Program, type StepOf } from "../program/program.js";
import type { LoweredQuestion } from "./lowered-question.js";
import { checked } from "./lowering.js";
import { QuestionLowering, type Totals } from "./question.js";
import type { Lowered } from "./symbols.js";

/** A question, at its own horizon unless `horizons` (rising) are given. */
export interface QuestionRequest {
  question: Question;
  horizons?: number[] | undefined;
}

/** Questions as steps, and the rules with the running totals that those steps read. */
export interface LoweredQuestions {
  program: Program;
  queries: LoweredQuestion[];
}

/** Lowers questions beside one set of rules. */
export function lowerQuestions({ program, symbols }: Lowered, requests: QuestionRequest[]): LoweredQuestions {
  const workspace = { ...symbols, variables: [...program.variables], problems: new Problems() };
  const totals = new Map<string, StepOf<"set">>();
  const totalOf: Totals = (name, each, cap) => {
    const key = `${name.key} ${cap}`;
    if (!totals.has(key)) {
      const isLives = name.key === "lives";
      const variable = addVariable(workspace.variables, isLives ? "lives" : `total(${name.text})`, "total");
      const sum = binary("add", read(variable), each, {
        ...overflowAt(name.place, "its total, {0} + {1},"),
        isRemote: isLives,
      });
      totals.set(key, { do: "set", variable, value: cap === undefined ? sum : binary("min", sum, constant(cap)) });
    }
    return totals.get(key)!.variable;
  };
  const lowerOne = ({ question, horizons }: QuestionRequest) => {
    const { horizon } = question;
    return new QuestionLowering(workspace, horizons ?? (horizon === "ever" ? ["ever"] : [horizon]), totalOf).lower(
      question,
    );
  };
  const queries = checked(workspace.problems, () =>
    requests.map((request) => workspace.problems.attempt(() => lowerOne(request))!),
  );
  const after = [...program.after, ...totals.values()];
  const setup = [...program.setup, ...[...totals.values()].map(({ variable }) => set(variable, ZERO))];
  return { program: { variables: workspace.variables, setup, life: program.life, after }, queries };
}
