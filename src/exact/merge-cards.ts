import { constant, set, ZERO } from "../program/build.js";
import { assignedOnce } from "../program/passes/hoist.js";
import { joinedRanges } from "../program/passes/ranges.js";
import type { Program, Step, StepOf, Value, Variable, VariableInfo } from "../program/program.js";
import { eachPart, eachStep, mapProgram, operandsOf, rewrite, valuesOf } from "../program/walk.js";
import { thresholdsOf } from "./thresholds.js";

// Kinds of card that neither the rules nor a question can tell apart are one kind. If all that matters in a deck of 52 is
// whether a card is 11 or more, it is 40 tens and 12 kings, and has 533 states in place of 5^13.

/** A variable that counts one kind of card, in a deck or a hand as it stood at one time. */
interface Counter {
  row: Variable;
  card: number;
}

/** For each card, a list of what sets it apart. Cards with the same list are alike. */
class Traits {
  private readonly traits = new Map<number, string[]>();
  private readonly counters = new Map<Variable, Counter>();
  private sums = 0;
  private lastCopy: { from: Counter; row: Variable } | undefined;

  constructor(
    private readonly variables: readonly VariableInfo[],
    private readonly copies: ReadonlySet<Variable>,
  ) {
    variables.forEach(({ stock }, variable) => {
      if (!stock) return;
      this.counters.set(variable, { row: stock.deck, card: stock.card });
      this.add(stock.card, `deck ${stock.deck}`);
    });
  }

  of(card: number): string {
    return this.traits.get(card)!.join();
  }

  add(card: number, trait: string): void {
    this.traits.set(card, [...(this.traits.get(card) ?? []), trait]);
  }

  private counterIn(value: Value): Counter | undefined {
    return value.op === "read" ? this.counters.get(value.variable) : undefined;
  }

  /** A sum sets the cards that it counts apart from those that it does not. Any other use is a sum of one. */
  private use(value: Value): void {
    const sum = this.sums++;
    const visit = (term: Value) => {
      const counter = this.counterIn(term);
      if (counter) this.add(counter.card, `sum ${sum} of ${counter.row}`);
      else for (const operand of operandsOf(term)) (term.op === "add" ? visit : this.use.bind(this))(operand);
    };
    visit(value);
  }

  see(step: Step): void {
    const { lastCopy } = this;
    this.lastCopy = undefined;
    const from = step.do === "set" && this.copies.has(step.variable) && this.counterIn(step.value);
    if (from) {
      const row = lastCopy?.from.row === from.row && lastCopy.from.card > from.card ? lastCopy.row : step.variable;
      this.counters.set(step.variable, { row, card: from.card });
      this.lastCopy = { from, row };
    } else if (step.do === "deal" && !("dice" in step.from)) {
      step.counts.forEach((variable, at) =>
        this.counters.set(variable, { row: step.counts[0]!, card: step.faces[at]! }),
      );
      this.use(step.from.count);
    } else if (step.do === "set" && this.variables[step.variable]!.stock) {
      // A draw takes from every kind alike, but a hand that is put back may be only some of its kinds.
      eachPart(step.value, (part) => part.op === "add" && this.use(part.b));
    } else if (step.do !== "draw") for (const value of valuesOf(step)) this.use(value);
  }
}

/** Rows of a switch that do nothing are one row, and what a deck's own steps read is of no account. */
function usesOfCards(steps: Step[], variables: readonly VariableInfo[]): Step[] {
  return rewrite(steps, (step) => {
    if (step.do === "set" && variables[step.variable]!.stock) return [set(step.variable, ZERO)];
    if (step.do !== "switch") return [step];
    const idle = joinedRanges(step.cases.flatMap(({ ranges, body }) => (body.length === 0 ? ranges : [])));
    return [{ ...step, cases: [...step.cases.filter(({ body }) => body.length > 0), { ranges: idle, body: [] }] }];
  });
}

/** For each variable of a deck, the one that stands for all its like in these steps. */
export function likeCards(steps: Step[], variables: readonly VariableInfo[]): Map<Variable, Variable> {
  const traits = new Traits(variables, assignedOnce(steps, variables));
  const thresholdsFor = thresholdsOf(usesOfCards(steps, variables), []);
  eachStep(steps, (step) => {
    traits.see(step);
    if (step.do !== "draw" || !step.stock.some((one) => one.op === "read" && variables[one.variable]!.stock)) return;
    const thresholds = thresholdsFor(step.variable);
    for (const card of step.cards)
      traits.add(card, `band ${thresholds?.filter((edge) => edge <= card).length ?? card}`);
  });
  // Only neighbours are merged, so that the least or the greatest of some cards is still of the right kind.
  const cards = [...new Set(variables.flatMap(({ stock }) => stock?.card ?? []))].toSorted((a, b) => a - b);
  const runOf = new Map<number, number>();
  cards.forEach((card, at) =>
    runOf.set(card, at > 0 && traits.of(card) === traits.of(cards[at - 1]!) ? runOf.get(cards[at - 1]!)! : at),
  );
  const first = new Map<string, Variable>();
  const like = new Map<Variable, Variable>();
  variables.forEach(({ stock }, variable) => {
    if (!stock) return;
    const key = `${stock.deck} ${runOf.get(stock.card)}`;
    if (!first.has(key)) first.set(key, variable);
    like.set(variable, first.get(key)!);
  });
  return like;
}

/** The program with every card of a deck declared as the kind that stands for it. */
export function withCardsMerged(program: Program, like: Map<Variable, Variable>): Program {
  const isRefill = (step: Step): step is StepOf<"set"> & { value: { value: number } } =>
    step.do === "set" && like.has(step.variable) && step.value.op === "const";
  const declared = new Map(program.setup.filter(isRefill).map(({ variable, value }) => [variable, value.value]));
  const merged = new Map<Variable, number>();
  for (const [variable, count] of declared)
    merged.set(like.get(variable)!, count + (merged.get(like.get(variable)!) ?? 0));
  const refill = (step: Step) => [isRefill(step) ? set(step.variable, constant(merged.get(step.variable) ?? 0)) : step];
  return mapProgram(program, (steps) => rewrite(steps, refill));
}
