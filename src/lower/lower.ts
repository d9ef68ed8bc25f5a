import { Problems, refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { resolveRules, resolveSetting } from "../language/resolve.js";
import { findSetting, type Settings } from "../language/settings.js";
import {
  type Declarations,
  type Expression,
  type Name,
  type Named,
  namedOf,
  type NamedOf,
  type Rules,
} from "../language/syntax.js";
import { read, set, ZERO } from "../program/build.js";
import { ENGINE_VARIABLES } from "../program/program.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { lowerExpression, lowerFixed, lowerSetting, lowerTable } from "./expression.js";
import { withStatesInFaults } from "./fault-states.js";
import { fit, startingKind } from "./kinds.js";
import { checked, type Detail, Lowering, UNKNOWN } from "./lowering.js";
import { lowerQuestions } from "./questions.js";
import { inlineDef, lowerRebirth } from "./statement.js";
import { type Lowered, type Slot, TRUTH } from "./symbols.js";

/** A lowering of the rules, with the slots that it fills. */
interface Draft {
  lowering: Lowering;
  slots: Map<string, Slot>;
}

function draftOf(rules: Rules, settings: Settings, detail: Detail, problems: Problems, counting?: Set<Name>): Draft {
  const slots = new Map<string, Slot>();
  const choices = namedOf(rules, "choice").map(({ name }) => name.text);
  const workspace = { rules, settings, choices, slots, problems, variables: [...ENGINE_VARIABLES] };
  return { slots, lowering: new Lowering(workspace, { of: "rules", detail, inline: inlineDef }, counting) };
}

/** The rules under these settings, as a program. */
export function lower(rules: Rules, settings: Settings, detail: Detail = "plain"): Lowered {
  const problems = new Problems();
  const given = [...settings].map(([key, value]) => ({ setting: rules.names.get(key) as NamedOf<"setting">, value }));
  return checked(problems, () => {
    for (const { setting, value } of given) resolveSetting(rules, setting, value, problems);
    // A name that turns out to count may already have been read as true or false, so the rules are then lowered again.
    for (const counting = new Set<Name>(); ;) {
      const known = counting.size;
      const draft = draftOf(rules, settings, detail, problems, counting);
      const lowered = lowerProgram(draft);
      if (counting.size > known) continue;
      for (const { setting, value } of given)
        if (!lowered.symbols.used.has(setting.name.key)) trySetting(draft.lowering, setting, value);
      return lowered;
    }
  });
}

/** Resolves the names in everything that the rules declare, used or not, and finds the errors in it. */
export function checkRules(declarations: Declarations): Rules {
  const problems = new Problems();
  return checked(problems, () => {
    const rules = resolveRules(declarations, problems);
    const settings: Settings = new Map();
    const draft = draftOf(rules, settings, "plain", problems);
    const { lowering } = draft;
    const lowered = lowerProgram(draft);
    for (const { aim } of problems.isEmpty ? rules.variants.values() : [])
      if (aim) problems.attempt(() => lowerQuestions(lowered, [{ question: aim }]));
    for (const named of rules.names.values()) if (!lowering.used.has(named.name.key)) tryUnused(lowering, named);
    for (const setting of namedOf(rules, "setting"))
      for (const offer of setting.offers) if (offer.kind !== "range") trySetting(lowering, setting, offer);
    for (const variant of rules.variants.values()) {
      // With the whole variant, since another of its settings may be what breaks a circle.
      settings.clear();
      const known = variant.settings.flatMap(({ name, value }) => {
        const setting = problems.attempt(() => findSetting(rules, name));
        return setting ? [{ setting, value }] : [];
      });
      for (const { setting, value } of known) settings.set(setting.name.key, value);
      for (const { setting, value } of known) trySetting(lowering, setting, value);
    }
    return rules;
  });
}

function tryUnused(lowering: Lowering, named: Named): void {
  const { name } = named;
  if (named.kind === "setting") trySetting(lowering, named, named.value);
  if (named.kind === "table")
    lowering.problems.attempt(() => lowerTable(lowering, { name, place: name.place }, named, UNKNOWN));
  if (named.kind !== "def") return;
  const values = named.parameters.map(() => UNKNOWN);
  lowering.problems.attempt(() => lowering.expand(name, () => inlineDef(lowering, named, values, name.place, false)));
}

function trySetting(lowering: Lowering, setting: NamedOf<"setting">, value: Expression): void {
  lowering.capture(() => lowering.problems.attempt(() => lowerSetting(lowering, setting.name, setting, value)));
}

function lowerProgram(draft: Draft): Lowered {
  const { lowering, slots } = draft;
  const { rules, settings, choices } = lowering;
  for (const { name } of namedOf(rules, "mark"))
    slots.set(name.key, { declared: name, variable: lowering.fresh(name.text, "mark"), kind: TRUTH });
  for (const { name } of namedOf(rules, "record")) {
    const variable = lowering.fresh(name.text, "record");
    slots.set(name.key, { declared: name, variable, made: lowering.fresh(`${name.text}_made`), kind: UNKNOWN.kind });
  }

  lowering.inSetup = true;
  const [states] = lowering.capture(() => namedOf(rules, "state").forEach((state) => setUpState(draft, state)));
  lowering.inSetup = false;
  const rebirth = lowerRebirth(lowering);
  for (const [key, { name, variable }] of lowering.probes) slots.set(key, { declared: name, variable, kind: TRUTH });

  const passing = [...slots].filter(([key]) => rules.names.get(key)?.kind !== "state").map(([, slot]) => slot);
  const forget = () =>
    passing
      .flatMap(({ variable, made }) => (made ? [variable, made] : [variable]))
      .map((variable) => set(variable, ZERO));
  const program = {
    variables: [...lowering.variables],
    setup: [...forget(), ...states],
    life: [...forget(), rebirth],
    after: [],
  };
  const symbols = {
    rules,
    settings,
    slots,
    choices,
    probes: new Map(lowering.probes),
    decisions: new Map(lowering.decisions),
    used: new Set(lowering.used),
  };
  return { program: withStatesInFaults(program, symbols), symbols };
}

function setUpState({ lowering, slots }: Draft, state: NamedOf<"state">): void {
  const { name, value, length: written } = state;
  const length = written && (lowering.problems.attempt(() => listLength(lowering, written)) ?? 1);
  const names = upTo(length ?? 1).map((item) => (length ? `${name.text}[${item + 1}]` : name.text));
  const variables = names.map((one) => lowering.fresh(one, "state"));
  const slot: Slot = {
    declared: name,
    variable: variables[0]!,
    length,
    kind: lowering.choicesOf(state) ?? UNKNOWN.kind,
  };
  variables.forEach((variable, item) => {
    const typed = lowerExpression(lowering, value);
    if (slot.kind.is === "unknown") slot.kind = startingKind(lowering, name, typed.kind);
    lowering.emit(
      set(variable, lowering.problems.attempt(() => fit(lowering, typed, slot.kind, name.text, value.place)) ?? ZERO),
    );
    lowering.tell(
      { kind: "set", place: name.place, name: names[item]!, isChoice: slot.kind.is === "choice" },
      read(variable),
    );
  });
  slots.set(name.key, slot);
}

function listLength(lowering: Lowering, expression: Expression): number {
  const length = lowerFixed(lowering, expression, "A list's length");
  if (length < 1 || length > LIMITS.listLength)
    refuse(`A list holds 1 to ${grouped(LIMITS.listLength)} items, not ${grouped(length)}.`, expression.place);
  return length;
}
