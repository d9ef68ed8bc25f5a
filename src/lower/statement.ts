import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import {
  type Branch,
  type Expression,
  type Name,
  type NamedOf,
  namedOf,
  type Statement,
  type StatementOf,
  statementsIn,
} from "../language/syntax.js";
import { unreachable } from "../language/unreachable.js";
import { binary, constant, fail, not, ONE, pick, read, set, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Fault, Step, Value, Variable } from "../program/program.js";
import { sizeOf, writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { lowerDecision } from "./decision.js";
import { lowerCall, lowerExpression, lowerNumber, lowerNumbers, lowerRowBound, slotOf } from "./expression.js";
import { either, fit, needNumber, noteCounting, startingKind } from "./kinds.js";
import { checkedIndex, readItem, refuseWholeList, writeItem } from "./lists.js";
import { asNumber, type Lowering, type Typed, UNKNOWN } from "./lowering.js";
import { lowerRows } from "./rows.js";
import type { Kind } from "./symbols.js";

/** Where `return` goes. */
interface Exit {
  label: number;
  /** Absent in `rebirth`. */
  def?: { result: Variable; kind: Kind; noValue: Step[] };
}

/** A fixed loop is written out if that makes no more than this many steps and values. */
const UNROLLED_SIZE = 1_500;

export function lowerRebirth(lowering: Lowering): Step {
  const label = lowering.fresh();
  return { do: "block", label, body: lowerBody(lowering, lowering.rules.rebirth, { label }) };
}

export function inlineDef(
  lowering: Lowering,
  def: NamedOf<"def">,
  values: Typed[],
  place: Place,
  wantsValue: boolean,
): Typed {
  const hint = "End each path through it with `return` and a value.";
  if (
    wantsValue &&
    !statementsIn(def.body).some(
      (statement) => (statement.kind === "return" && statement.value) || statement.kind === "end",
    )
  )
    refuse(`\`${def.name.text}\` returns no value.`, place, hint);
  def.parameters.forEach((name, index) => declare(lowering, name, values[index]!));
  const noValue = wantsValue
    ? [fail({ place, hint, message: `\`${def.name.text}\` finished without returning a value.` })]
    : [];
  const exit = { label: lowering.fresh(), def: { result: lowering.fresh(def.name.text), kind: UNKNOWN.kind, noValue } };
  lowering.emit({ do: "block", label: exit.label, body: [...lowerBody(lowering, def.body, exit), ...noValue] });
  return { value: read(exit.def.result), kind: exit.def.kind };
}

function lowerBody(lowering: Lowering, body: Statement[], exit: Exit): Step[] {
  const lowerEach = () =>
    body.forEach((statement) => lowering.guarded(statement.place, () => lowerStatement(lowering, statement, exit)));
  return lowering.capture(lowerEach)[0];
}

function declare(lowering: Lowering, name: Name, { value, kind }: Typed): Variable {
  const variable = lowering.fresh(name.text, "local");
  lowering.assign(variable, value);
  // A `let` that holds a choice may later be given any other.
  const held: Kind =
    kind.is === "choice" ? { is: "choice", among: upTo(lowering.choices.length) } : startingKind(lowering, name, kind);
  lowering.locals.set(name, { declared: name, variable, kind: held });
  return variable;
}

function lowerStatement(lowering: Lowering, statement: Statement, exit: Exit): void {
  const { place } = statement;
  if (lowering.inSetup && ["mark", "record", "choose", "end"].includes(statement.kind))
    refuse(`\`${statement.kind}\` cannot be used while state is being set up.`, place, "It belongs in a rebirth.");
  switch (statement.kind) {
    case "let": {
      const typed = lowerExpression(lowering, statement.value);
      const variable = declare(lowering, statement.name, typed);
      return lowering.tell(
        { kind: "set", place, name: statement.name.text, isChoice: typed.kind.is === "choice" },
        read(variable),
      );
    }
    case "assign":
      return lowerAssignment(lowering, statement);
    case "if":
      return lowerBranches(lowering, statement.branches, exit);
    case "on":
      return lowerRows(lowering, {
        title: textAt(place),
        place,
        subject: lowerExpression(lowering, statement.subject),
        rows: statement.rows,
        lowerBound: (bound) => lowerRowBound(lowering, bound),
        lowerBody: (body) => lowering.emitAll(lowerBody(lowering, body, exit)),
      });
    case "repeat":
    case "for":
      return lowerCountedLoop(lowering, statement, exit);
    case "while": {
      const label = lowering.fresh();
      const [test] = lowering.capture(() =>
        lowering.emitAll(when(not(lowerTest(lowering, statement.condition)), [{ do: "leave", label }])),
      );
      const body = [...test, ...lowerBranchBody(lowering, statement, exit)];
      return lowering.emit({
        do: "block",
        label,
        body: [{ do: "loop", id: label, times: undefined, body, fault: endless(place) }],
      });
    }
    case "mark":
      lowering.emit(set(slotOf(lowering, statement.name).variable, ONE));
      return lowering.tell({ kind: "mark", place, key: statement.name.key });
    case "record": {
      const slot = slotOf(lowering, statement.name);
      const typed = lowerExpression(lowering, statement.value);
      noteCounting(lowering, slot, typed);
      slot.kind = startingKind(lowering, slot.declared, either(slot.kind, typed.kind, statement.value.place));
      lowering.emit(set(slot.variable, typed.value), set(slot.made!, ONE));
      return lowering.tell(
        { kind: "record", place, key: statement.name.key, isChoice: slot.kind.is === "choice" },
        read(slot.variable),
      );
    }
    case "choose":
      return lowerDecision(lowering, statement);
    case "end":
      return lowerEnd(lowering, statement);
    case "return":
      return lowerReturn(lowering, statement, exit);
    case "run":
      lowerCall(lowering, statement.call, false);
      return;
    case "pass":
      return;
    default:
      return unreachable(statement);
  }
}

function lowerEnd(lowering: Lowering, { name, place }: StatementOf<"end">): void {
  const index = namedOf(lowering.rules, "fate").findIndex((fate) => fate.name.key === name.key);
  if (index < 0) lowering.skipUnresolved(name);
  lowering.tell({ kind: "end", place, key: name.key });
  lowering.probe("end", place, name.key);
  lowering.emit({ do: "end", fate: index + 1 });
}

function lowerReturn(lowering: Lowering, { value, place }: StatementOf<"return">, { label, def }: Exit): void {
  if (value) {
    if (!def) refuse("`rebirth` returns no value.", place, "Write `return` alone to finish this life alive.");
    const typed = lowerExpression(lowering, value);
    def.kind = either(def.kind, typed.kind, value.place);
    lowering.emit(set(def.result, typed.value));
  } else lowering.emitAll(def?.noValue.map((step) => ({ ...step })) ?? []);
  lowering.emit({ do: "leave", label });
}

function lowerTest(lowering: Lowering, condition: Expression): Value {
  const test = lowerNumber(lowering, condition);
  lowering.tell({ kind: "test", place: condition.place }, test);
  return test;
}

function lowerBranchBody(lowering: Lowering, { place, body }: Branch, exit: Exit): Step[] {
  return [...lowering.capture(() => lowering.probe("branch", place))[0], ...lowerBody(lowering, body, exit)];
}

function lowerBranches(lowering: Lowering, [first, ...rest]: Branch[], exit: Exit): void {
  if (!first) return;
  const test = first.condition ? lowerTest(lowering, first.condition) : ONE;
  const yes = lowerBranchBody(lowering, first, exit);
  const [no] = lowering.capture(() => lowering.guarded(first.place, () => lowerBranches(lowering, rest, exit)));
  lowering.emitAll(when(test, yes, no));
}

const CHANGING: Record<string, string> = {
  setting: "A setting is fixed. For something that changes, use `state`.",
  mark: "Write `mark` and its name.",
  record: "Write `record` before the name.",
};

function lowerAssignment(lowering: Lowering, { name, index, operator, value, place }: StatementOf<"assign">): void {
  const kind = name.key === "lives" ? "count kept by Bardo" : (lowering.rules.names.get(name.key)?.kind ?? "state");
  if (kind !== "state") refuse(`\`${name.text}\` is a ${kind}, so it cannot be assigned.`, name.place, CHANGING[kind]);
  const slot = slotOf(lowering, name);
  if (!index && slot.length !== undefined) refuseWholeList(name);

  const position = index && checkedIndex(lowering, name, slot, lowering.pin(lowerNumber(lowering, index)), place);
  const current = () => (position ? readItem(lowering, slot, position, place) : read(slot.variable));
  const [steps, typed] = lowering.capture(() => lowerExpression(lowering, value));

  // `n += E` reads `n` first, which matters only if working out `E` changes it.
  const isTarget = (variable: Variable) => variable >= slot.variable && variable < slot.variable + (slot.length ?? 1);
  const before = operator && [...writesOf(steps)].some(isTarget) ? lowering.pin(current()) : undefined;
  lowering.emitAll(steps);
  if (operator) needNumber({ value: ZERO, kind: slot.kind }, name.place);
  noteCounting(lowering, slot, operator ? asNumber(read(slot.variable)) : typed);
  const fitted = fit(lowering, typed, slot.kind, name.text, value.place);
  const amount = position && position().op !== "const" ? lowering.share(fitted) : () => fitted;
  const overflow = overflowAt(place, `{0} ${operator} {1}`);
  const update = (variable: Variable) =>
    set(
      variable,
      operator ? binary(operator === "+" ? "add" : "sub", before ?? read(variable), amount(), overflow) : amount(),
    );
  if (position) writeItem(lowering, slot, position, place, update);
  else lowering.emit(update(slot.variable));
  if (lowering.detail !== "story") return;
  const note = { kind: "set", place, name: name.text, isChoice: slot.kind.is === "choice" } as const;
  lowering.tell(note, ...(position ? [position()] : []), current());
}

function endless(place: Place): Fault {
  const message = `\`${textAt(place)}\` does not finish: a loop may turn ${grouped(LIMITS.loopTurns)} times, and loops within loops ${grouped(LIMITS.nestedTurns)} times in all.`;
  return { place, message, hint: "Check that something in the loop changes its condition." };
}

function lowerCountedLoop(lowering: Lowering, statement: StatementOf<"repeat" | "for">, exit: Exit): void {
  const { place } = statement;
  const bounds =
    statement.kind === "for"
      ? lowerNumbers(lowering, [statement.from, statement.to])
      : [ONE, lowerNumber(lowering, statement.count)];
  const [from, to] = bounds.map((bound) => lowering.pin(bound)) as [Value, Value];
  const overflow = overflowAt(place, "the count from {1} to {0}");
  const span = () => binary("add", binary("sub", to, from, overflow), ONE, overflow);
  const times = statement.kind === "for" ? lowering.pin(pick(binary("le", from, to), span(), ZERO)) : to;
  const message = `\`${textAt(place)}\` would turn {0} times; the limit is ${grouped(LIMITS.loopTurns)}.`;
  lowering.failIf(binary("lt", constant(LIMITS.loopTurns), times), { place, message }, times);

  const turn = lowering.fresh("turn");
  const lowerTurn = (value: Value) =>
    lowering.capture(() => {
      const counter = statement.kind === "for" ? declare(lowering, statement.name, asNumber(value)) : undefined;
      if (statement.kind === "for" && value.op === "const") lowering.locals.get(statement.name)!.fixed = value;
      lowering.emitAll(lowerBranchBody(lowering, statement, exit));
      return counter;
    });
  const [body, counter] = lowerTurn(binary("add", from, read(turn)));
  const isSteady = counter === undefined || !writesOf(body.slice(1)).has(counter);
  if (times.op === "const" && from.op === "const" && isSteady && times.value * body.length <= UNROLLED_SIZE) {
    // With its counter known a turn can be far smaller, since a list's index then picks one item.
    const turnAt = (index: number) => lowerTurn(constant(from.value + index))[0];
    const first = times.value > 0 ? turnAt(0) : [];
    if (times.value * (1 + sizeOf(first)) <= UNROLLED_SIZE) {
      for (let index = 0; index < times.value; index++) lowering.emitAll(index === 0 ? first : turnAt(index));
      return;
    }
  }
  const advance = set(turn, binary("add", read(turn), ONE));
  lowering.emit(set(turn, ZERO), { do: "loop", id: turn, times, body: [...body, advance], fault: endless(place) });
}
