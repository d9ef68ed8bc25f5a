import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { resolveAsked } from "../language/resolve.js";
import { type Expression, type ExpressionOf, labelled, type Name, partsOf, type Question } from "../language/syntax.js";
import { binary, combine, constant, count, fail, not, ONE, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { decimal, fixed, type Formula } from "../program/formula.js";
import type { Fault, Step, Value, Variable } from "../program/program.js";
import { eachPart, mapValues, rewrite } from "../program/walk.js";
import { type Terms, termsOf } from "../text/words.js";
import { isBuiltIn, lowerExpression, lowerNumber, lowerSingle, needValues, refuseLoneExtreme } from "./expression.js";
import { lowerForm } from "./forms.js";
import type { About, LoweredQuestion } from "./lowered-question.js";
import { asNumber, Lowering, type Typed, type Workspace } from "./lowering.js";
import { isCountOfMembers, needParty, type SeatValue } from "./members.js";
import { PickedSeat } from "./picked-seat.js";
import { fateNumber, isAdventures } from "./slots.js";
import { NO_SEAT, type Seat, type Slot } from "./symbols.js";
import type { Sight } from "./symmetry.js";
import { Totals } from "./totals.js";

const isTotal = (expression: Expression): expression is ExpressionOf<"call"> =>
  expression.kind === "call" && expression.name.key === "total";
const isWhole = (expression: Expression): boolean =>
  expression.kind === "item" ||
  expression.kind === "rank" ||
  expression.kind === "dice" ||
  (expression.kind !== "decimal" &&
    !(expression.kind === "binary" && expression.operator === "/") &&
    partsOf(expression).every(isWhole));

/** The records that a part of a question mentions, and what that part is within. A seat that is counted has its own. */
interface Scope {
  records: Map<string, { name: Name; made: Variable; underOr?: Place | undefined }>;
  within: Set<Expression>;
}

const newScope = (): Scope => ({ records: new Map(), within: new Set() });
const allMade = (records: { made: Variable }[]) =>
  combine("and", [ONE, ...records.map(({ made }) => truth(read(made)))]);

/** Steps that fail if a record under `or` or `if` was not made. */
function guardsOf({ records }: Scope, { souls, life }: Terms): Step[] {
  return [...records.values()].flatMap(({ name, made, underOr: place }) => {
    const message = `Some ${souls} do not record \`${name.text}\` in that ${life}, so it cannot be used under \`or\` or \`if\`.`;
    const hint = `A record limits a question to the ${souls} that made it. \`total(${name.text})\` limits nothing.`;
    return place ? when(not(read(made)), [fail({ place, message, hint })]) : [];
  });
}

/** The lowering of one question. */
export class QuestionLowering {
  private readonly lowering: Lowering;
  private readonly wholes: Value[] = [];
  private readonly passing = new Set<Variable>();
  private scope = newScope();
  private readonly caps = new Map<Expression, number>();
  private readonly totalsBySeat: Variable[][];
  /** The variables of the picked seat that it reads. */
  private readonly pickedReads = new Set<Variable>();
  private choices: readonly string[] | undefined;
  private isTruth = false;

  constructor(
    workspace: Workspace,
    private readonly horizons: LoweredQuestion["horizons"],
    private readonly totals: Totals,
    /** In a party: the seat that a member's name means, and those that it may be. */
    private readonly party?: { picked: PickedSeat; seats: Seat[] },
  ) {
    const form = (lowering: Lowering, expression: Expression) =>
      this.special(expression) ?? lowerForm(lowering, expression, (inner) => this.lowerForSeat(inner));
    this.lowering = new Lowering(workspace, { of: "question", form });
    this.lowering.member = party && { seat: party.picked.standIn, role: "counted" };
    this.totalsBySeat = workspace.party?.seats.map(() => []) ?? [];
  }

  /** Once the question is lowered. */
  get sight(): Omit<Sight, "reads"> {
    const { listOrder, readWhenEnded } = this.lowering;
    return {
      singledOut: new Set([...listOrder.singledOut, ...this.pickedReads]),
      readWhenEnded: new Set([...readWhenEnded, ...this.pickedReads]),
      totals: this.totalsBySeat,
    };
  }

  lower(question: Question): Omit<LoweredQuestion, "symmetry" | "living"> {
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

    const records = [...this.scope.records.values()];
    const counting = onlyIf(allMade(records), [...testSteps, ...onlyIf(test, [...steps, count(0, ONE, this.wholes)])]);
    const whole = [...guardsOf(this.scope, termsOf(lowering.rules)), ...counting];
    const view = this.party ? mapValues(whole, (value) => this.resolved(value)) : whole;
    const population = {
      records: records.map(({ name }) => name.text),
      ...(this.party && { of: this.pickedReads.size > 0 ? ("members" as const) : ("parties" as const) }),
      ...(given && { given: textAt(given.place), isLiving: given.kind === "name" && given.name.key === "alive" }),
    };
    const terms = given
      ? undefined
      : addendsOf(
          formulas.subject,
          this.wholes.map((value) => this.resolved(value)),
          steps,
        );
    const { horizons, choices } = this;
    return {
      question,
      horizons,
      view,
      ...formulas,
      passing: [...this.passing].flatMap((one) => this.party?.picked.meaningsOf(one, this.party.seats) ?? one),
      choices,
      terms,
      about: { ...this.about(subject), ...(this.isTruth && { isTruth: true }) },
      population,
    };
  }

  /** The value, reading the picked seat in place of its stand-in. */
  private resolved(value: Value): Value {
    if (!this.party) return value;
    const { picked, seats } = this.party;
    eachPart(
      value,
      (part) =>
        part.op === "read" && picked.meaningsOf(part.variable, seats)?.forEach((one) => this.pickedReads.add(one)),
    );
    return picked.resolved(value, seats);
  }

  /** Runs `work` for one seat that is counted. It is left out if it lacks a record that `work` mentions. */
  private forSeat<T>(work: () => T): { guards: Step[]; result: T; isThere: Value } {
    const outer = this.scope;
    const scope = (this.scope = newScope());
    try {
      const result = work();
      const isThere = allMade([...scope.records.values()].filter(({ underOr }) => !underOr));
      return { guards: guardsOf(scope, termsOf(this.lowering.rules)), result, isThere };
    } finally {
      this.scope = outer;
    }
  }

  private lowerForSeat(expression: Expression): SeatValue {
    const { lowering } = this;
    const { guards, result, isThere } = this.forSeat(() => lowering.capture(() => lowerNumber(lowering, expression)));
    return { steps: [...guards, ...result[0]], value: result[1], isThere };
  }

  /** A form that goes over the seats, where the value for each is not a whole number. */
  private formulaOfSeats(expression: ExpressionOf<"call" | "of-members">): Formula {
    const { lowering } = this;
    const { place, name } = expression;
    needParty(lowering, place);
    const isCount = expression.kind === "call";
    if (isCount) needValues(expression, 1, "members(alive)");
    const seats = lowering.eachSeat((seat) => {
      const lowerOne = () => this.forSeat(() => this.formula(partsOf(expression)[0]!));
      const { guards, result, isThere } = lowering.within({ seat, role: "counted" }, lowerOne);
      const isMeant = isCount ? ONE : truth(read(seat.alive));
      if (isCount) for (const variable of seat.columns) lowering.readWhenEnded.add(variable);
      if (guards.length > 0) lowering.emitAll(when(isMeant, guards));
      const term: Formula = isCount ? { op: "!=", a: result, b: fixed(0), place } : result;
      return { counts: this.whole(binary("and", isMeant, isThere)), term };
    });
    return formulaOver(seats, isCount ? "sum" : (name.key as "sum" | "min" | "max"), place);
  }

  private subject(subject: Expression, statistic: Question["statistic"]): Formula {
    if (!isWhole(subject)) {
      const formula = this.formula(subject);
      return statistic === "chance" ? { op: "!=", a: formula, b: fixed(0), place: subject.place } : formula;
    }
    if (statistic === "chance") return this.whole(truth(lowerNumber(this.lowering, subject)));
    if (statistic !== "distribution") {
      this.isTruth =
        statistic === "mean" && subject.kind === "name" && this.lowering.find(subject.name.key)?.kind.is === "truth";
      return this.formula(subject);
    }
    const { value, kind } = lowerSingle(this.lowering, subject);
    this.isTruth = kind.is === "truth";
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
    if (expression.kind === "of-members" || (expression.kind === "call" && isCountOfMembers(this.lowering, expression)))
      return this.formulaOfSeats(expression);
    const { place } = expression;
    const isOnMany = expression.kind === "call" && ["count", "only", "matches", "pool"].includes(expression.name.key);
    if (isOnMany && isBuiltIn(this.lowering, expression))
      refuse(`\`${expression.name.text}\` needs whole numbers.`, place, "In a question `/` does not round.");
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
    const isOwn = isBuiltIn(this.lowering, expression);
    if (isOwn && key === "abs" && rest.length === 0) return { op: "abs", a, b: fixed(0), place };
    if (isOwn && key === "clamp" && rest.length === 2)
      return { op: "min", a: { op: "max", a, b: rest[0]!, place }, b: rest[1]!, place };
    if (isOwn && (key === "min" || key === "max" || key === "sum")) {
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
    this.scope.within.add(expression);
    try {
      return job();
    } finally {
      this.scope.within.delete(expression);
    }
  }

  /** What only a question may read. */
  private special(expression: Expression): Typed | undefined {
    const { lowering } = this;
    if (expression.kind === "binary" && !this.scope.within.has(expression)) {
      this.capCounts(expression);
      return expression.operator === "or"
        ? this.inside(expression, () => lowerExpression(lowering, expression))
        : undefined;
    }
    if (expression.kind === "conditional" && !this.scope.within.has(expression))
      return this.inside(expression, () => lowerExpression(lowering, expression));
    if (isTotal(expression)) return asNumber(this.totalOf(expression));
    if (expression.kind !== "name") return undefined;
    const { name } = expression;
    if (this.party ? isAdventures(lowering, name) : name.key === "lives") {
      const total = { name, isCount: true, each: ONE, cap: this.caps.get(expression), seat: undefined };
      return asNumber(read(this.totals.variableFor(total)));
    }
    const slot = this.passingSlot(name);
    if (!slot) return undefined;
    if (this.horizons[0] === "ever")
      refuse(
        `\`${name.text}\` belongs to one ${termsOf(lowering.rules).life}, so with \`ever\` it must be a total.`,
        name.place,
        `Write \`total(${name.text})\`, or \`total(${name.text}) > 0\` for "at least once".`,
      );
    this.passing.add(slot.variable);
    if (slot.made !== undefined) {
      const isUnderOr = [...this.scope.within].some(
        (outer) => outer.kind === "conditional" || (outer.kind === "binary" && outer.operator === "or"),
      );
      const underOr = this.scope.records.get(name.key)?.underOr ?? (isUnderOr ? name.place : undefined);
      this.scope.records.set(name.key, { name, made: slot.made, underOr });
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

  /** The slot of a mark, a record or a probe. */
  private passingSlot({ key }: Name): Slot | undefined {
    const kind = this.lowering.rules.names.get(key)?.kind;
    return kind === "state" || kind === "deck" ? undefined : this.lowering.find(key);
  }

  /** What one life or adventure adds to a total, and whether that is just a count of marks or endings. */
  private addedTo(call: ExpressionOf<"call">, name: Name | undefined): { each: Value; onlyRises: boolean } {
    const { lowering } = this;
    const { member, rules } = lowering;
    const slot = name && this.passingSlot(name);
    const isKnown = (key: string) => rules.names.has(key) || ["lives", "alive", "adventures"].includes(key);
    if (name && !slot && !isKnown(name.key)) lowering.skipUnresolved(name);
    const fate = name && member ? fateNumber(lowering, name) : 0;
    if (fate > 0) return { each: read(member!.seat.endings[fate - 1]!), onlyRises: true };
    if (!slot) refuse(`\`total\` takes the name of one mark${member ? ", record or fate" : " or record"}.`, call.place);
    if (slot.kind.is === "choice") refuse(`\`${name.text}\` is a choice, so it has no total.`, call.place);
    const parts = [slot.inLives, slot.outsideLives].filter((part) => part !== undefined);
    const each = combine(
      "add",
      (parts.length > 0 ? parts : [slot.variable]).map(read),
      overflowAt(call.place, "{0} + {1}"),
    );
    return { each, onlyRises: slot.made === undefined };
  }

  private totalOf(call: ExpressionOf<"call">): Value {
    const { member, slots } = this.lowering;
    const [only, other] = call.values;
    const name = only?.kind === "name" && !other ? only.name : undefined;
    const { each, onlyRises } = this.addedTo(call, name);
    if (this.horizons.every((horizon) => horizon !== "ever" && horizon <= 1)) return each;
    const owner = slots.has(name!.key) ? undefined : member?.seat.index;
    const seats = this.party?.seats ?? [];
    const seat = owner === NO_SEAT && seats.length === 1 ? seats[0]!.index : owner;
    const cap = onlyRises ? this.caps.get(call) : undefined;
    const variable = this.totals.variableFor({ name: name!, isCount: false, each: this.resolved(each), cap, seat });
    if (owner !== undefined && owner !== NO_SEAT) this.totalsBySeat[owner]!.push(variable);
    return read(variable);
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

/** The sum, the least or the greatest of the terms that count; 0 if none does. */
function formulaOver(seats: { counts: Formula; term: Formula }[], kind: "sum" | "min" | "max", place: Place): Formula {
  const join = (op: "+" | "min" | "max" | "if" | "==", a: Formula, b: Formula): Formula => ({ op, a, b, place });
  const sum = (parts: Formula[]) => parts.reduce((a, b) => join("+", a, b));
  const isZero = (test: Formula) => join("==", test, fixed(0));
  if (kind === "sum") return sum(seats.map(({ counts, term }) => join("if", counts, term)));
  // The first term that counts stands in for those that do not.
  const otherwise = (rest: Formula, { counts, term }: (typeof seats)[0]) =>
    sum([join("if", counts, term), join("if", isZero(counts), rest)]);
  const first = seats.reduceRight(otherwise, fixed(0));
  return seats.map((seat) => otherwise(first, seat)).reduce((a, b) => join(kind, a, b));
}

/** The variables that the subject adds up, if that is all that it does. */
function addendsOf(subject: Formula, wholes: Value[], steps: Step[]): Variable[] | undefined {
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
