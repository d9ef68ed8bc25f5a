import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { resolveAsked } from "../language/resolve.js";
import {
  type Expression,
  type ExpressionOf,
  labelled,
  type Name,
  namedOf,
  partsOf,
  type Question,
} from "../language/syntax.js";
import { binary, combine, constant, count, fail, not, ONE, read, set, truth, when, ZERO } from "../program/build.js";
import { decimal, fixed, type Formula } from "../program/formula.js";
import { FATE, type Fault, type Step, type Value, type Variable } from "../program/program.js";
import { rewrite } from "../program/walk.js";
import { lowerExpression, lowerNumber, refuseLoneExtreme } from "./expression.js";
import type { About, LoweredQuestion } from "./lowered-question.js";
import { asNumber, asTruth, Lowering, type Typed, type Workspace } from "./lowering.js";

const isTotal = (expression: Expression): expression is ExpressionOf<"call"> =>
  expression.kind === "call" && expression.name.key === "total";
const isWhole = (expression: Expression): boolean =>
  expression.kind === "item" ||
  expression.kind === "dice" ||
  (expression.kind !== "decimal" &&
    !(expression.kind === "binary" && expression.operator === "/") &&
    partsOf(expression).every(isWhole));

/** Gives the variable that adds `each` up over the lives, going no further than `cap`. */
export type Totals = (name: Name, each: Value, cap: number | undefined) => Variable;

/** The lowering of one question. */
export class QuestionLowering {
  private readonly lowering: Lowering;
  private readonly wholes: Value[] = [];
  private readonly passing = new Set<Variable>();
  private readonly records = new Map<string, { name: Name; made: Variable; underOr?: Place | undefined }>();
  private readonly caps = new Map<Expression, number>();
  private readonly within = new Set<Expression>();
  private choices: readonly string[] | undefined;

  constructor(
    workspace: Workspace,
    private readonly horizons: LoweredQuestion["horizons"],
    private readonly total: Totals,
  ) {
    this.lowering = new Lowering(workspace, { of: "question", read: (expression) => this.special(expression) });
  }

  lower(question: Question): LoweredQuestion {
    const { lowering } = this;
    const { given, subject, statistic } = question;
    const isProbe = (key: string) => lowering.slots.has(key);
    for (const part of given ? [given, subject] : [subject])
      resolveAsked(lowering.rules, part, lowering.problems, isProbe);
    const [testSteps, test] = lowering.capture(() =>
      given && isWhole(given) ? truth(lowerNumber(lowering, given)) : ONE,
    );
    const [steps, formulas] = lowering.capture(() => ({
      given: given && !isWhole(given) ? this.formula(given) : undefined,
      subject: this.subject(subject, statistic),
    }));

    const records = [...this.records.values()];
    const guards = records.flatMap(({ name, made, underOr: place }) => {
      const message = `Some souls do not record \`${name.text}\` in that life, so it cannot be used under \`or\` or \`if\`.`;
      const hint = `A record limits a question to the souls that made it. \`total(${name.text})\` limits nothing.`;
      return place ? when(not(read(made)), [fail({ place, message, hint })]) : [];
    });
    const allMade = combine("and", [ONE, ...records.map(({ made }) => truth(read(made)))]);
    const view = [
      ...guards,
      ...onlyIf(allMade, [...testSteps, ...onlyIf(test, [...steps, count(0, ONE, this.wholes)])]),
    ];
    const population = {
      records: records.map(({ name }) => name.text),
      ...(given && { given: textAt(given.place), isLiving: given.kind === "name" && given.name.key === "alive" }),
    };
    const terms = given ? undefined : termsOf(formulas.subject, this.wholes, steps);
    const { horizons, choices } = this;
    return {
      question,
      horizons,
      view,
      ...formulas,
      passing: [...this.passing],
      choices,
      terms,
      about: this.about(subject),
      population,
    };
  }

  private subject(subject: Expression, statistic: Question["statistic"]): Formula {
    if (!isWhole(subject)) {
      const formula = this.formula(subject);
      return statistic === "chance" ? { op: "!=", a: formula, b: fixed(0), place: subject.place } : formula;
    }
    if (statistic === "chance") return this.whole(truth(lowerNumber(this.lowering, subject)));
    if (statistic !== "distribution") return this.formula(subject);
    const { value, kind } = lowerExpression(this.lowering, subject);
    if (kind.is === "choice") this.choices = this.lowering.choices;
    return this.whole(value);
  }

  private whole(value: Value): Formula {
    return value.op === "const" ? fixed(value.value) : { op: "whole", index: this.wholes.push(value) - 1 };
  }

  /** An engine works out every whole part, also one that a condition would skip. So a gap or a bad index in one is only noted. */
  private wholeIfNeeded(expression: Expression): Formula {
    const { lowering } = this;
    const [steps, value] = lowering.capture(() => lowerNumber(lowering, expression));
    const [label, result, met] = [lowering.fresh(), lowering.fresh(), lowering.fresh()];
    const faults: Fault[] = [];
    const noting = rewrite(steps, (step) =>
      step.do === "fail"
        ? [set(result, step.values[0] ?? ZERO), set(met, constant(faults.push(step.fault))), { do: "leave", label }]
        : [step],
    );
    if (faults.length === 0) {
      lowering.emitAll(steps);
      return this.whole(value);
    }
    lowering.emit(set(met, ZERO), { do: "block", label, body: [...noting, set(result, value)] });
    return { op: "whole", index: this.wholes.push(read(result), read(met)) - 2, faults };
  }

  private formula(expression: Expression): Formula {
    if (isWhole(expression)) return this.wholeIfNeeded(expression);
    if (expression.kind === "decimal") return decimal(expression.digits);
    const { place } = expression;
    const [a, ...rest] = this.inside(expression, () => partsOf(expression).map((part) => this.formula(part))) as [
      Formula,
      ...Formula[],
    ];
    if (expression.kind === "binary") return { op: expression.operator, a, b: rest[0]!, place };
    if (expression.kind === "conditional") {
      const [test, no] = rest as [Formula, Formula];
      const otherwise: Formula = { op: "if", a: { op: "==", a: test, b: fixed(0), place }, b: no, place };
      return { op: "+", a: { op: "if", a: test, b: a, place }, b: otherwise, place };
    }
    if (expression.kind !== "call") return { op: expression.kind === "not" ? "==" : "-", a: fixed(0), b: a, place };
    const { key, text } = expression.name;
    const isBuiltIn = !["table", "def"].includes(this.lowering.rules.names.get(key)?.kind ?? "");
    if (isBuiltIn && key === "abs" && rest.length === 0) return { op: "abs", a, b: fixed(0), place };
    if (isBuiltIn && key === "clamp" && rest.length === 2)
      return { op: "min", a: { op: "max", a, b: rest[0]!, place }, b: rest[1]!, place };
    if (isBuiltIn && (key === "min" || key === "max" || key === "sum")) {
      refuseLoneExtreme(this.lowering, expression);
      return rest.reduce((all, b): Formula => ({ op: key === "sum" ? "+" : key, a: all, b, place }), a);
    }
    return refuse(
      `\`${text}\` cannot be given these values.`,
      place,
      "In a question `/` does not round, and a table needs a whole number.",
    );
  }

  private inside<T>(expression: Expression, job: () => T): T {
    this.within.add(expression);
    try {
      return job();
    } finally {
      this.within.delete(expression);
    }
  }

  /** What only a question may read. */
  private special(expression: Expression): Typed | undefined {
    const { lowering } = this;
    if (expression.kind === "binary" && !this.within.has(expression)) {
      this.capCounts(expression);
      return expression.operator === "or"
        ? this.inside(expression, () => lowerExpression(lowering, expression))
        : undefined;
    }
    if (expression.kind === "conditional" && !this.within.has(expression))
      return this.inside(expression, () => lowerExpression(lowering, expression));
    if (isTotal(expression)) return asNumber(this.totalOf(expression));
    if (expression.kind !== "name") return undefined;
    const { name } = expression;
    if (name.key === "alive") return asTruth(not(read(FATE)));
    if (name.key === "lives") return asNumber(read(this.total(name, ONE, this.caps.get(expression))));
    const slot = lowering.slots.get(name.key);
    const kind = lowering.rules.names.get(name.key)?.kind;
    if (kind === "fate")
      return asTruth(
        binary(
          "eq",
          read(FATE),
          constant(1 + namedOf(lowering.rules, "fate").findIndex((fate) => fate.name.key === name.key)),
        ),
      );
    if (!slot || kind === "state") return undefined;
    if (this.horizons[0] === "ever")
      refuse(
        `\`${name.text}\` belongs to one life, so with \`ever\` it must be a total.`,
        name.place,
        `Write \`total(${name.text})\`, or \`total(${name.text}) > 0\` for "at least once".`,
      );
    this.passing.add(slot.variable);
    if (slot.made !== undefined) {
      const isUnderOr = [...this.within].some(
        (outer) => outer.kind === "conditional" || (outer.kind === "binary" && outer.operator === "or"),
      );
      const underOr = this.records.get(name.key)?.underOr ?? (isUnderOr ? name.place : undefined);
      this.records.set(name.key, { name, made: slot.made, underOr });
      this.passing.add(slot.made);
    }
    return { value: read(slot.variable), kind: slot.kind };
  }

  /** A count that is only compared with a number need not go past it. */
  private capCounts({ operator, left, right }: ExpressionOf<"binary">): void {
    if (!["==", "!=", "<", "<=", ">", ">="].includes(operator)) return;
    if (right.kind === "number" && right.value < MOST)
      this.caps.set(left, Math.max(1, right.value + Number(operator !== ">=" && operator !== "<")));
    if (left.kind === "number" && left.value < MOST) this.caps.set(right, Math.max(1, left.value + 1));
  }

  private totalOf(call: ExpressionOf<"call">): Value {
    const { lowering } = this;
    const [only, other] = call.values;
    const name = only?.kind === "name" && !other ? only.name : undefined;
    const slot = name && lowering.slots.get(name.key);
    const isKnown = (key: string) => lowering.rules.names.has(key) || key === "lives" || key === "alive";
    if (name && !slot && !isKnown(name.key)) lowering.skipUnresolved(name);
    if (!slot || lowering.rules.names.get(name.key)?.kind === "state")
      refuse("`total` takes the name of one mark or record.", call.place);
    if (slot.kind.is === "choice") refuse(`\`${name.text}\` is a choice, so it has no total.`, call.place);
    if (this.horizons.every((horizon) => horizon !== "ever" && horizon <= 1)) return read(slot.variable);
    return read(this.total(name, read(slot.variable), slot.made === undefined ? this.caps.get(call) : undefined));
  }

  private about(subject: Expression): About {
    const bare = isTotal(subject) ? subject.values[0] : subject;
    const named = bare?.kind === "name" ? this.lowering.rules.names.get(bare.name.key) : undefined;
    const kind = named?.kind;
    return kind === "fate" || kind === "mark" || kind === "state" || kind === "record"
      ? { kind, ...labelled(named!) }
      : {};
  }
}

/** The variables that the subject adds up, if that is all that it does. */
function termsOf(subject: Formula, wholes: Value[], steps: Step[]): Variable[] | undefined {
  if (subject.op !== "whole" || steps.length > 0) return undefined;
  const terms: Variable[] = [];
  const isSum = (value: Value): boolean => {
    if (value.op === "read") return terms.push(value.variable) > 0;
    return value.op === "const" || (value.op === "add" && isSum(value.a) && isSum(value.b));
  };
  return isSum(wholes[subject.index]!) ? terms : undefined;
}

/** Runs `view` only where `test` holds; a lone count takes the test itself, which needs no branch. */
export function onlyIf(test: Value, view: Step[]): Step[] {
  const [only, other] = view;
  if (only?.do === "count" && !other) return [{ ...only, when: binary("and", test, only.when) }];
  return only ? when(test, view) : [];
}
