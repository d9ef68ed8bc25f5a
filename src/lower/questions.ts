import { Problems } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import type { Program, Variable } from "../program/program.js";
import { readsOf } from "../program/walk.js";
import type { LoweredQuestion } from "./lowered-question.js";
import { checked } from "./lowering.js";
import { PickedSeat } from "./picked-seat.js";
import { QuestionLowering } from "./question.js";
import { livingOf, type Lowered } from "./symbols.js";
import { symmetryOf } from "./symmetry.js";
import { Totals } from "./totals.js";

/** A question, at its own horizon unless `horizons` (rising) are given. */
export interface QuestionRequest {
  question: Question;
  horizons?: number[] | undefined;
  /** In a party: the seat that a member's name means, in place of one picked at random. */
  seat?: number;
}

/** Questions as steps, and the rules with the running totals that those steps read. */
export interface LoweredQuestions {
  program: Program;
  queries: LoweredQuestion[];
}

/** Lowers questions beside one set of rules. */
export function lowerQuestions({ program, symbols }: Lowered, requests: QuestionRequest[]): LoweredQuestions {
  const workspace = { ...symbols, variables: [...program.variables], problems: new Problems() };
  const totals = new Totals(workspace.variables);
  const picked = symbols.party && new PickedSeat(symbols.party, workspace.variables);
  const living = livingOf(symbols.party);
  let ruleReads: Set<Variable> | undefined;
  const isReadByRules = (variable: Variable) => (ruleReads ??= readsOf(program.life)).has(variable);
  const lowerOne = ({ question, horizons, seat }: QuestionRequest): LoweredQuestion => {
    const { horizon } = question;
    const party = picked && { picked, seats: picked.candidates(seat) };
    const lowering = new QuestionLowering(
      workspace,
      horizons ?? (horizon === "ever" ? ["ever"] : [horizon]),
      totals,
      party,
    );
    const query = lowering.lower(question);
    const viewed = readsOf(query.view);
    const reads = (variable: Variable) => viewed.has(variable) || isReadByRules(variable);
    return { ...query, living, symmetry: symmetryOf(symbols, { ...lowering.sight, reads }) };
  };
  const queries = checked(workspace.problems, () =>
    requests.map((request) => workspace.problems.attempt(() => lowerOne(request))!),
  );
  const setup = [...program.setup, ...totals.setup, ...(picked?.picking(symbols.rules.party!.seats.place) ?? [])];
  const after = [...program.after, ...totals.after];
  return { program: { variables: workspace.variables, setup, life: program.life, after }, queries };
}
