import { refuse } from "../language/diagnostic.js";
import { type Expression, namedOf, type Option as Written, type StatementOf } from "../language/syntax.js";
import { binary, not, ONE, pick, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { isAnyOpen, standIn } from "../program/options.js";
import { LIVES, type Option, type Step, type Value, type Variable } from "../program/program.js";
import { canFault, eachStep, rollsDice, substitute, writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { withoutEffects } from "./effects.js";
import { lowerExpression, lowerNumber } from "./expression.js";
import { either, fit, needNumber } from "./kinds.js";
import { type Lowering, UNKNOWN } from "./lowering.js";
import { make, setKind, slotToMake } from "./marks.js";
import { sumIn } from "./pool.js";
import { isCounted, poolIn } from "./pool-variables.js";
import { type DecisionSite, type Kind, NUMBER, type Slot, TRUTH } from "./symbols.js";

/** The options, and the kind that they share. */
function lowerOptions(lowering: Lowering, { options }: StatementOf<"choose">): { options: Option[]; kind: Kind } {
  if (options.length === 0) return { options: [{ low: ZERO, high: ONE, isOpen: ONE }], kind: TRUTH };
  const known = (expression: Expression) => {
    const [steps, typed] = withoutEffects(lowering, expression.place, "a `choose`", () =>
      lowerExpression(lowering, expression),
    );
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

/** What a rule of thumb may read of a slot, as it would be typed. */
function readingsOf({ choices }: Lowering, slot: Slot): DecisionSite["scope"] {
  const { declared, variable, kind, length, fixed, pool, deck } = slot;
  const { text } = declared;
  const counted = (face: number | string, item: Variable) => ({
    text: `count(${text} == ${face})`,
    value: read(item),
    kind: NUMBER,
  });
  const asked = (word: string, value: Value) => ({ text: `${word}(${text})`, value, kind: NUMBER });
  if (deck)
    return [
      asked("count", read(deck.size)),
      ...deck.cards.map((card, at) => counted(kind.is === "choice" ? choices[card]! : card, variable + at)),
    ];
  if (pool) {
    const { shape, items } = pool;
    const total = asked("sum", sumIn(poolIn(pool), declared.place));
    if (isCounted(shape)) return [total, ...shape.faces.map((face, at) => counted(face, items[at]!))];
    return [total, ...items.slice(0, 1).map((item) => asked("max", read(item)))];
  }
  if (length === undefined) return [{ text, value: fixed ?? read(variable), kind }];
  return upTo(length).map((item) => ({ text: `${text}[${item + 1}]`, value: read(variable + item), kind }));
}

function scopeAt(lowering: Lowering, { name }: StatementOf<"choose">): DecisionSite["scope"] {
  const { rules } = lowering;
  const locals = rules.scopes.get(name)!.flatMap((local) => lowering.locals.get(local) ?? []);
  const named = (["state", "record", "mark"] as const).flatMap((kind) =>
    namedOf(rules, kind).flatMap((one) => (one.name.key === name.key ? [] : (lowering.find(one.name.key) ?? []))),
  );
  const decks = namedOf(rules, "deck").map((deck) => lowering.find(deck.name.key)!);
  const lives = lowering.party ? lowering.member?.seat.lives : LIVES;
  const counts = [
    ...(lives === undefined ? [] : [{ text: "lives", value: read(lives), kind: NUMBER }]),
    ...(lowering.party && !rules.names.has("adventures")
      ? [{ text: "adventures", value: read(LIVES), kind: NUMBER }]
      : []),
  ];
  return [...[...locals, ...named, ...decks].flatMap((slot) => readingsOf(lowering, slot)), ...counts];
}

/** A `choose` step, and then the record of what was chosen. What is usual is kept aside, for `play/` to put in. */
export function lowerDecision(lowering: Lowering, statement: StatementOf<"choose">): void {
  const { name, usually, place } = statement;
  const { options, kind } = lowerOptions(lowering, statement);
  const slot = slotToMake(lowering, name);
  setKind(lowering, name, either(slot.kind, kind, place));
  const message = `No option of \`${name.text}\` is open.`;
  lowering.failIf(not(isAnyOpen(options)), {
    place,
    message,
    hint: "Offer one that always is, or put the `choose` under an `if`.",
  });

  const variable = lowering.fresh();
  const [steps] = withoutEffects(lowering, usually.place, "a `choose`", () => {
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
  make(lowering, name, read(variable));
  lowering.tell({ kind: "choose", place, key: name.key, isChoice: kind.is === "choice" }, read(slot.variable));
}

/** The steps, and with them those of each `usually` in them. */
export function withUsualPlay({ decisions }: Lowering, steps: Step[]): Step[] {
  const all = [...steps];
  eachStep(steps, (step) => step.do === "choose" && all.push(...decisions.get(step.id)!.usually));
  return all;
}
