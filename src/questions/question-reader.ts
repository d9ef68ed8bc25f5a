import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { type Expression, type ExpressionOf, type Name, namedOf, partsOf, type Question } from "../language/syntax.js";
import { binary, combine, constant, count, fail, not, ONE, read, set, truth, when, ZERO } from "../program/build.js";
import { lowerExpression, lowerNumber, refuseLoneExtreme } from "../program/lower/expression.js";
import { asNumber, type Lowering, type Typed } from "../program/lower/lowering.js";
import { FATE, type Fault, type Step, type Value, type Variable } from "../program/program.js";
import { rewrite } from "../program/walk.js";
import { decimal, fixed, type Formula } from "../program/formula.js";
import type { Inquiry } from "./inquiry.js";
import { labelled } from "./system.js";

const isTotal = (expression: Expression): expression is ExpressionOf<"call"> =>
  expression.kind === "call" && expression.name.key === "total";
const isWhole = (expression: Expression): boolean =>
  expression.kind === "item" ||
  expression.kind === "dice" ||
  (expression.kind !== "decimal" &&
    !(expression.kind === "binary" && expression.operator === "/") &&
    partsOf(expression).every(isWhole));

/** The lowering of one question. */
export class QuestionReader {
  private readonly wholes: Value[] = [];
  private readonly passing = new Set<Variable>();
  private readonly records = new Map<string, { name: Name; made: Variable; underOr?: Place | undefined }>();
  private readonly caps = new Map<Expression, number>();
  private readonly within = new Set<Expression>();
  private choices: string[] | undefined;

  constructor(
    private readonly work: Lowering,
    private readonly horizons: Inquiry["horizons"],
    private readonly total: (name: Name, each: Value, cap: number | undefined) => Variable,
  ) {}

  inquiry(question: Question): Inquiry {
    const { work } = this;
    const { given, subject, statistic } = question;
    const [testSteps, test] = work.capture(() => (given && isWhole(given) ? truth(lowerNumber(work, given)) : ONE));
    const [steps, formulas] = work.capture(() => ({
      given: given && !isWhole(given) ? this.formula(given) : undefined,
      subject: this.subject(subject, statistic),
    }));

    const records = [...this.records.values()];
    const guards = records.flatMap(({ name, made, underOr: place }) => {
      const message = `Some souls do not record \`${name.text}\` in that life, so it cannot be used under \`or\`.`;
      const hint = `A record limits a question to the souls that made it. \`total(${name.text})\` limits nothing.`;
      return place ? when(not(read(made)), [fail({ place, message, hint })]) : [];
    });
    const allMade = combine("and", [ONE, ...records.map(({ made }) => truth(read(made)))]);
    const view = [
      ...guards,
      ...onlyIf(allMade, [...testSteps, ...onlyIf(test, [...steps, count(0, ONE, this.wholes)])]),
    ];
    const counted = (after: number | "ever") =>
      whoIsCounted(
        given,
        records.map(({ name }) => name.text),
        after,
      );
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
      counted,
    };
  }

  private subject(subject: Expression, statistic: Question["statistic"]): Formula {
    if (!isWhole(subject)) {
      const formula = this.formula(subject);
      return statistic === "chance" ? { op: "!=", a: formula, b: fixed(0), place: subject.place } : formula;
    }
    if (statistic === "chance") return this.whole(truth(lowerNumber(this.work, subject)));
    if (statistic !== "distribution") return this.formula(subject);
    const { value, kind } = lowerExpression(this.work, subject);
    if (Array.isArray(kind)) this.choices = this.work.choices;
    return this.whole(value);
  }

  private whole(value: Value): Formula {
    return value.op === "const" ? fixed(value.value) : { op: "whole", index: this.wholes.push(value) - 1 };
  }

  /** An engine works out every whole part, also one that a condition would skip. So a gap or a bad index in one is only noted. */
  private wholeIfNeeded(expression: Expression): Formula {
    const { work } = this;
    const [steps, value] = work.capture(() => lowerNumber(work, expression));
    const [label, result, met] = [work.fresh(), work.fresh(), work.fresh()];
    const faults: Fault[] = [];
    const noting = rewrite(steps, (step) =>
      step.do === "fail"
        ? [set(result, step.values[0] ?? ZERO), set(met, constant(faults.push(step.fault))), { do: "leave", label }]
        : [step],
    );
    if (faults.length === 0) {
      work.emitAll(steps);
      return this.whole(value);
    }
    work.emit(set(met, ZERO), { do: "block", label, body: [...noting, set(result, value)] });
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
    if (expression.kind !== "call") return { op: expression.kind === "not" ? "==" : "-", a: fixed(0), b: a, place };
    const { key, text } = expression.name;
    const isBuiltIn = !["table", "def"].includes(this.work.rules.names.get(key)?.kind ?? "");
    if (isBuiltIn && key === "abs" && rest.length === 0) return { op: "abs", a, b: fixed(0), place };
    if (isBuiltIn && key === "clamp" && rest.length === 2)
      return { op: "min", a: { op: "max", a, b: rest[0]!, place }, b: rest[1]!, place };
    if (isBuiltIn && (key === "min" || key === "max" || key === "sum")) {
      refuseLoneExtreme(this.work, expression);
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
  special(expression: Expression): Typed | undefined {
    const { work } = this;
    if (expression.kind === "binary" && !this.within.has(expression)) {
      this.capCounts(expression);
      return expression.operator === "or"
        ? this.inside(expression, () => lowerExpression(work, expression))
        : undefined;
    }
    if (isTotal(expression)) return asNumber(this.totalOf(expression));
    if (expression.kind !== "name") return undefined;
    const { name } = expression;
    if (name.key === "alive") return asNumber(not(read(FATE)));
    if (name.key === "lives") return asNumber(read(this.total(name, ONE, this.caps.get(expression))));
    const slot = work.slots.get(name.key);
    const kind = work.rules.names.get(name.key)?.kind;
    if (kind === "fate")
      return asNumber(
        binary(
          "eq",
          read(FATE),
          constant(1 + namedOf(work.rules, "fate").findIndex((fate) => fate.name.key === name.key)),
        ),
      );
    if (!kind && !slot)
      work.unknownName(name, ["alive", "lives"], "A question reads state, fates, marks, records, `alive` and `lives`.");
    if (!slot || kind === "state") return undefined;
    if (this.horizons[0] === "ever")
      refuse(
        `\`${name.text}\` belongs to one life, so with \`ever\` it must be a total.`,
        name.place,
        `Write \`total(${name.text})\`, or \`total(${name.text}) > 0\` for "at least once".`,
      );
    this.passing.add(slot.variable);
    if (slot.made !== undefined) {
      const isUnderOr = [...this.within].some((outer) => outer.kind === "binary" && outer.operator === "or");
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
    const { work } = this;
    const [only, other] = call.values;
    const name = only?.kind === "name" && !other ? only.name : undefined;
    const slot = name && work.slots.get(name.key);
    if (name && !slot && !work.rules.names.has(name.key)) work.unknownName(name);
    if (!slot || work.rules.names.get(name.key)?.kind === "state")
      refuse("`total` takes the name of one mark or record.", call.place);
    if (Array.isArray(slot.kind)) refuse(`\`${name.text}\` is a choice, so it has no total.`, call.place);
    if (this.horizons.every((horizon) => horizon !== "ever" && horizon <= 1)) return read(slot.variable);
    return read(this.total(name, read(slot.variable), slot.made === undefined ? this.caps.get(call) : undefined));
  }

  private about(subject: Expression): Inquiry["about"] {
    const bare = isTotal(subject) ? subject.values[0] : subject;
    const named = bare?.kind === "name" ? this.work.rules.names.get(bare.name.key) : undefined;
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

function whoIsCounted(given: Expression | undefined, records: string[], after: number | "ever"): string {
  const condition = given && textAt(given.place);
  const clauses = [
    ...(records.length > 0 ? [`that recorded ${records.join(" and ")} in rebirth ${after}`] : []),
    ...(condition ? [condition.toLowerCase() === "alive" ? "still alive" : `where ${condition}`] : []),
  ];
  return clauses.length > 0 ? `souls ${clauses.join(", ")}` : "all souls";
}
