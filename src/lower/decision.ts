import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { type Expression, namedOf, type Option as Written, type StatementOf } from "../language/syntax.js";
import { binary, not, ONE, pick, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { isAnyOpen, standIn } from "../program/options.js";
import { LIVES, type Option, type Step, type Variable } from "../program/program.js";
import { canFault, rollsDice, someStep, substitute, writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { lowerExpression, lowerNumber, slotOf } from "./expression.js";
import { either, fit, needNumber } from "./kinds.js";
import { type Lowering, UNKNOWN } from "./lowering.js";
import { type DecisionSite, type Kind, NUMBER, TRUTH } from "./symbols.js";

/** Runs `work`, and refuses if what it lowers would change the soul or make a decision of its own. */
function withoutEffects<T>(lowering: Lowering, place: Place, work: () => T): [Step[], T] {
  const [steps, result] = lowering.capture(work);
  const isLasting = (variable: Variable) => ["state", "mark", "record"].includes(lowering.variables[variable]!.origin);
  if ([...writesOf(steps)].some(isLasting) || someStep(steps, (step) => step.do === "end"))
    refuse(
      `\`${textAt(place)}\` changes the soul, which no part of a \`choose\` may do.`,
      place,
      "Work it out on the line before, with `let`.",
    );
  return [steps, result];
}

/** The options, and the kind that they share. */
function lowerOptions(lowering: Lowering, { options }: StatementOf<"choose">): { options: Option[]; kind: Kind } {
  if (options.length === 0) return { options: [{ low: ZERO, high: ONE, isOpen: ONE }], kind: TRUTH };
  const known = (expression: Expression) => {
    const [steps, typed] = withoutEffects(lowering, expression.place, () => lowerExpression(lowering, expression));
    if (rollsDice(steps))
      refuse("A decision's options cannot roll dice.", expression.place, "Roll them on the line before, with `let`.");
    lowering.emitAll(steps);
    return typed;
  };
  const number = (expression: Expression) => needNumber(known(expression), expression.place);
  let { kind } = UNKNOWN;
  const boundsOf = ({ from, to }: Written) => {
    if (to) {
      kind = either(kind, NUMBER, from.place);
      return [number(from), number(to)];
    }
    const typed = known(from);
    kind = either(kind, typed.kind, from.place);
    return [typed.value];
  };
  const lowered = options.map((option): Option => {
    const isOpen = option.condition ? truth(number(option.condition)) : ONE;
    const [steps, written] = lowering.capture(() => boundsOf(option));
    // An option's condition may be what keeps its bounds from an error.
    if (steps.length > 0) {
      const temporaries = [...writesOf(steps)].map((variable) => set(variable, ZERO));
      lowering.emit(...temporaries, ...when(isOpen, steps));
    }
    const bounds = written.map((bound) => (steps.length > 0 || canFault(bound) ? pick(isOpen, bound, ZERO) : bound));
    return { low: bounds[0]!, high: bounds.at(-1)!, isOpen };
  });
  return { options: lowered, kind };
}

function scopeAt(lowering: Lowering, { name }: StatementOf<"choose">): DecisionSite["scope"] {
  const { rules } = lowering;
  const locals = rules.scopes.get(name)!.flatMap((local) => lowering.locals.get(local) ?? []);
  const named = (["state", "record", "mark"] as const).flatMap((kind) =>
    namedOf(rules, kind).flatMap((one) => (one.name.key === name.key ? [] : (lowering.slots.get(one.name.key) ?? []))),
  );
  const items = [...locals, ...named].flatMap(({ declared: { text }, variable, kind, length, fixed }) =>
    length === undefined
      ? [{ text, value: fixed ?? read(variable), kind }]
      : upTo(length).map((item) => ({ text: `${text}[${item + 1}]`, value: read(variable + item), kind })),
  );
  return [...items, { text: "lives", value: read(LIVES), kind: NUMBER }];
}

/** A `choose` step, and then the record of what was chosen. What is usual is kept aside, for `play/` to put in. */
export function lowerDecision(lowering: Lowering, statement: StatementOf<"choose">): void {
  const { name, usually, place } = statement;
  const { options, kind } = lowerOptions(lowering, statement);
  const slot = slotOf(lowering, name);
  slot.kind = either(slot.kind, kind, place);
  const message = `No option of \`${name.text}\` is open.`;
  lowering.failIf(not(isAnyOpen(options)), {
    place,
    message,
    hint: "Offer one that always is, or put the `choose` under an `if`.",
  });

  const variable = lowering.fresh();
  const [steps] = withoutEffects(lowering, usually.place, () => {
    const isChoice = kind.is === "choice";
    const value = isChoice
      ? fit(lowering, lowerExpression(lowering, usually), kind, name.text, usually.place)
      : lowerNumber(lowering, usually);
    const wanted = lowering.share(value);
    const overflow = isChoice ? undefined : overflowAt(usually.place, "its distance from an option");
    lowering.emitAll(standIn(variable, wanted(), { options, overflow, fresh: () => lowering.fresh() }));
    const [probe] = lowering.capture(() => lowering.probe("stand-in", usually.place));
    if (probe.length > 0) lowering.emitAll(when(binary("ne", read(variable), wanted()), probe));
  });
  lowering.decisions.set(variable, { statement, kind, usually: steps, scope: scopeAt(lowering, statement) });
  // A copy, so that the options have ranges of their own.
  lowering.emitAll(substitute([{ do: "choose", id: variable, variable, options }]));
  lowering.emit(set(slot.variable, read(variable)), set(slot.made!, ONE));
  lowering.tell({ kind: "choose", place, key: name.key, isChoice: kind.is === "choice" }, read(slot.variable));
}
