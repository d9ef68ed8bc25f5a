import { type Place, refuse, textAt } from "../language/diagnostic.js";
import {
  type Branch,
  type Expression,
  type ExpressionOf,
  type Name,
  type NamedOf,
  type Statement,
  type StatementOf,
  statementsIn,
} from "../language/syntax.js";
import { unreachable } from "../language/unreachable.js";
import { fail, not, ONE, read, set, when } from "../program/build.js";
import type { Step, Value, Variable } from "../program/program.js";
import { declare, lowerAssignment, lowerLet } from "./assignment.js";
import { lowerDecision } from "./decision.js";
import { lowerDraw, lowerPut, lowerShuffle } from "./deck.js";
import { isBuiltIn, lowerCall, lowerExpression, lowerInOrder, lowerNumber, lowerSingle } from "./expression.js";
import { either } from "./kinds.js";
import { lowerCountedLoop, lowerForEach } from "./loop.js";
import { endless, type Lowering, type Typed, UNKNOWN } from "./lowering.js";
import { lowerRecord, make } from "./marks.js";
import { lowerAdventure, lowerEndInParty, lowerLife, lowerMemberBlock, lowerRecruit } from "./party.js";
import { asPool } from "./pool.js";
import { needPool } from "./pool-calls.js";
import { poolIn, poolVariablesFor, replacePool } from "./pool-variables.js";
import { fateNumber } from "./slots.js";
import type { Kind, PoolVariables } from "./symbols.js";
import { lowerLookup } from "./table.js";

/** Where `return` and `break` go. */
interface Exit {
  /** Absent directly under `each member:` or `any member:` in the adventure, where `return` could mean two things. */
  label: number | undefined;
  /** Absent in `rebirth` and in the adventure. */
  def?: { name: Name; result: Variable; kind: Kind; pool?: PoolVariables; noValue: Step[] };
  loop?: number | undefined;
}

/** What the engines run once a life: the rebirth, or a party's adventure. */
export function lowerMain(lowering: Lowering): Step[] {
  const { rebirth, party } = lowering.rules;
  if (party) return lowerAdventure(lowering, (label) => lowerBody(lowering, party.adventure, { label }));
  const label = lowering.fresh();
  return [{ do: "block", label, body: lowerBody(lowering, rebirth!, { label }) }];
}

/** `rebirth()`. */
export function lowerRebirth(lowering: Lowering, place: Place): void {
  const { rebirth } = lowering.rules;
  if (!rebirth) refuse("These rules have no `rebirth:` to run.", place, "Add one, or extend a file that has one.");
  lowerLife(lowering, place, (label) => lowerBody(lowering, rebirth, { label }));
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
  const label = lowering.fresh();
  const result: Exit["def"] = { name: def.name, result: lowering.fresh(def.name.text), kind: UNKNOWN.kind, noValue };
  lowering.emit({ do: "block", label, body: [...lowerBody(lowering, def.body, { label, def: result }), ...noValue] });
  return result.pool ? asPool(poolIn(result.pool)) : { value: read(result.result), kind: result.kind };
}

function lowerBody(lowering: Lowering, body: Statement[], exit: Exit): Step[] {
  const lowerEach = () =>
    body.forEach((statement) => lowering.guarded(statement.place, () => lowerStatement(lowering, statement, exit)));
  return lowering.capture(lowerEach)[0];
}

const NOT_IN_SETUP: Statement["kind"][] = ["mark", "record", "choose", "end", "member", "recruit", "rebirth"];

function lowerStatement(lowering: Lowering, statement: Statement, exit: Exit): void {
  const { place } = statement;
  if (lowering.inSetup && NOT_IN_SETUP.includes(statement.kind)) {
    const word = statement.kind === "member" ? textAt(place) : statement.kind;
    refuse(`\`${word}\` cannot be used while state is being set up.`, place, "It belongs in a rebirth.");
  }
  switch (statement.kind) {
    case "let":
      return lowerLet(lowering, statement);
    case "assign":
      return lowerAssignment(lowering, statement);
    case "if":
      return lowerBranches(lowering, statement.branches, exit);
    case "on": {
      const { subject, by, rows } = statement;
      const lowerRow = (body: Statement[]) => lowering.emitAll(lowerBody(lowering, body, exit));
      const subjects = lowerInOrder(lowering, by ? [subject, by] : [subject], lowerSingle);
      return lowerLookup(lowering, { title: textAt(place), place, rows, lowerBody: lowerRow }, subjects);
    }
    case "repeat":
    case "for":
      return lowerCountedLoop(lowering, statement, (loop) => lowerBranchBody(lowering, statement, { ...exit, loop }));
    case "for-each":
      return lowerForEach(lowering, statement, (loop) => lowerBranchBody(lowering, statement, { ...exit, loop }));
    case "while": {
      const label = lowering.fresh();
      const [test] = lowering.capture(() =>
        lowering.emitAll(when(not(lowerTest(lowering, statement.condition)), [{ do: "leave", label }])),
      );
      const body = [...test, ...lowerBranchBody(lowering, statement, { ...exit, loop: label })];
      return lowering.emit({
        do: "block",
        label,
        body: [{ do: "loop", id: label, times: undefined, body, fault: endless(place) }],
      });
    }
    case "break":
      if (exit.loop === undefined)
        refuse("This `break` is in no loop.", place, "To leave a `def` or finish a life, write `return`.");
      return lowering.emit({ do: "leave", label: exit.loop });
    case "member":
      return lowerMemberBlock(lowering, statement, (loop = exit.loop) =>
        lowerBody(lowering, statement.body, { ...exit, label: exit.def && exit.label, loop }),
      );
    case "rebirth":
      return lowerRebirth(lowering, place);
    case "recruit":
      return lowerRecruit(lowering, statement);
    case "shuffle":
      return lowerShuffle(lowering, statement);
    case "mark":
      make(lowering, statement.name, ONE);
      return lowering.tell({ kind: "mark", place, key: statement.name.key });
    case "record":
      return lowerRecord(lowering, statement);
    case "choose":
      return lowerDecision(lowering, statement);
    case "end":
      return lowerEnd(lowering, statement);
    case "return":
      return lowerReturn(lowering, statement, exit);
    case "run":
      return lowerRun(lowering, statement.call);
    case "pass":
      return;
    default:
      return unreachable(statement);
  }
}

function lowerRun(lowering: Lowering, call: ExpressionOf<"call">): void {
  const builtIn = isBuiltIn(lowering, call) && call.name.key;
  if (builtIn === "put") lowerPut(lowering, call);
  // A card may be drawn only to be rid of it.
  else if (builtIn === "draw") lowerDraw(lowering, call);
  else lowerCall(lowering, call, false);
}

function lowerEnd(lowering: Lowering, { name, place }: StatementOf<"end">): void {
  const fate = fateNumber(lowering, name);
  if (fate === 0) lowering.skipUnresolved(name);
  lowering.tell({ kind: "end", place, key: name.key });
  lowering.probe("end", place, name.key);
  if (lowering.party) lowerEndInParty(lowering, fate);
  else lowering.emit({ do: "end", fate });
}

function lowerReturn(lowering: Lowering, { value, place }: StatementOf<"return">, { label, def }: Exit): void {
  if (label === undefined)
    refuse(
      "`return` here could finish this member's turn, or the whole adventure.",
      place,
      "For the turn, move the member's steps into a `def`. To skip the other members, write `break`.",
    );
  if (value) {
    if (!def && lowering.party && !lowering.member)
      refuse("`adventure` returns no value.", place, "Write `return` alone to finish it.");
    if (!def) refuse("`rebirth` returns no value.", place, "Write `return` alone to finish this life alive.");
    const typed = lowerExpression(lowering, value);
    if (typed.pool && def.kind.is === "unknown") def.pool ??= poolVariablesFor(lowering, def.name, typed.pool);
    if (def.pool) replacePool(lowering, def.name, def.pool, needPool(typed, value), value.place);
    else {
      def.kind = either(def.kind, typed.kind, value.place);
      lowering.emit(set(def.result, typed.value));
    }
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
