import { refuse } from "../../language/diagnostic.js";
import { grouped, LIMITS } from "../../language/limits.js";
import { findSetting, type Settings } from "../../language/settings.js";
import { type Expression, type NamedOf, namedOf, type Rules } from "../../language/syntax.js";
import { read, set, ZERO } from "../build.js";
import { type ShownState, withStatesInFaults } from "../passes/fault-states.js";
import type { Program, Variable } from "../program.js";
import { lowerExpression, lowerFixed, lowerSetting, lowerTable } from "./expression.js";
import { fit } from "./kinds.js";
import { type Detail, Lowering, type Slot, TooBig, UNKNOWN } from "./lowering.js";
import { inlineDef, lowerRebirth } from "./statement.js";

/** A program, with the workbench that knows its names. Questions are lowered on the same bench. */
export interface Lowered {
  program: Program;
  work: Lowering;
}

/** Runs lowering work, and raises whatever problems it noted. */
export function checked<T>(work: Lowering, job: () => T): T {
  try {
    const result = work.problems.attempt(job);
    work.problems.raise();
    return result!;
  } catch (error) {
    throw error instanceof TooBig ? error.refusal : error;
  }
}

export function lower(rules: Rules, settings: Settings, detail: Detail = "plain"): Lowered {
  const work = new Lowering(rules, settings, detail);
  return checked(work, () => ({ work, program: lowerProgram(work) }));
}

/** Finds the errors in everything that the file declares, used or not. */
export function checkRules(rules: Rules): void {
  const work = new Lowering(rules, new Map(), "plain");
  checked(work, () => {
    lowerProgram(work);
    for (const named of rules.names.values()) {
      if (work.used.has(named.name.key)) continue;
      const { name } = named;
      if (named.kind === "setting") trySetting(work, named, named.value);
      if (named.kind === "table")
        work.problems.attempt(() => lowerTable(work, { name, place: name.place }, named, UNKNOWN));
      if (named.kind === "def")
        work.problems.attempt(() =>
          work.expand(name, () =>
            work.inline(
              named,
              named.parameters.map(() => UNKNOWN),
              name.place,
              false,
            ),
          ),
        );
    }
    for (const setting of namedOf(rules, "setting"))
      for (const offer of setting.offers) if (offer.kind !== "range") trySetting(work, setting, offer);
    for (const variant of rules.variants.values())
      for (const { name, value } of variant.settings) {
        const setting = work.problems.attempt(() => findSetting(rules, name));
        // With the whole variant, since another of its settings may be what breaks a circle.
        if (setting) withSettings(work, variant.settings, () => trySetting(work, setting, value));
      }
  });
}

function withSettings(work: Lowering, settings: { name: { key: string }; value: Expression }[], job: () => void): void {
  for (const { name, value } of settings) work.settings.set(name.key, value);
  job();
  work.settings.clear();
}

function trySetting(work: Lowering, setting: NamedOf<"setting">, value: Expression): void {
  work.capture(() => work.problems.attempt(() => lowerSetting(work, setting.name, setting, value)));
}

function lowerProgram(work: Lowering): Program {
  const { rules } = work;
  work.inline = (def, values, place, wantsValue) => inlineDef(work, def, values, place, wantsValue);
  for (const { name } of namedOf(rules, "mark"))
    work.slots.set(name.key, { variable: work.fresh(name.text), kind: "number" });
  for (const { name } of namedOf(rules, "record"))
    work.slots.set(name.key, { variable: work.fresh(name.text), made: work.fresh(`${name.text}_made`), kind: "any" });

  work.inSetup = true;
  const [states] = work.capture(() => namedOf(rules, "state").forEach((state) => setUpState(work, state)));
  work.inSetup = false;
  const rebirth = lowerRebirth(work);
  work.usedByRules = new Set(work.used);
  for (const [key, value] of work.settings)
    if (!work.used.has(key)) trySetting(work, rules.names.get(key) as NamedOf<"setting">, value);

  const passing = [...work.slots].filter(([key]) => rules.names.get(key)?.kind !== "state").map(([, slot]) => slot);
  const forget = () =>
    passing
      .flatMap(({ variable, made }) => (made ? [variable, made] : [variable]))
      .map((variable) => set(variable, ZERO));
  const program = {
    variables: work.variables,
    setup: [...forget(), ...states],
    life: [...forget(), rebirth],
    after: [],
  };
  return withStatesInFaults(program, shownStates(work));
}

function shownStates(work: Lowering): Map<Variable, ShownState> {
  const shown = new Map<Variable, ShownState>();
  for (const { name } of namedOf(work.rules, "state")) {
    const { variable, length, kind } = work.slots.get(name.key)!;
    const choices = Array.isArray(kind) ? work.choices : undefined;
    for (let item = 0; item < (length ?? 1); item++)
      shown.set(variable + item, { name: length ? `${name.text}[${item + 1}]` : name.text, choices });
  }
  return shown;
}

function setUpState(work: Lowering, state: NamedOf<"state">): void {
  const { name, value } = state;
  const length = state.length && (work.problems.attempt(() => listLength(work, state.length!)) ?? 1);
  const items = Array.from({ length: length ?? 1 }, (_, item) =>
    work.fresh(length ? `${name.text}[${item + 1}]` : name.text),
  );
  const slot: Slot = { variable: items[0]!, length, kind: work.choicesOf(state) ?? "any" };
  for (const item of items) {
    const typed = lowerExpression(work, value);
    if (slot.kind === "any") slot.kind = typed.kind;
    work.emit(set(item, work.problems.attempt(() => fit(work, typed, slot.kind, name.text, value.place)) ?? ZERO));
    work.note("set", name.place, work.variables[item]!, { value: read(item), kind: slot.kind });
  }
  work.slots.set(name.key, slot);
}

function listLength(work: Lowering, expression: Expression): number {
  const length = lowerFixed(work, expression, "A list's length");
  if (length < 1 || length > LIMITS.listLength)
    refuse(`A list holds 1 to ${grouped(LIMITS.listLength)} items, not ${grouped(length)}.`, expression.place);
  return length;
}
