import { Problems } from "../language/diagnostic.js";
import { resolveRules, resolveSetting } from "../language/resolve.js";
import { findSetting, type Settings } from "../language/settings.js";
import {
  type Declarations,
  type Expression,
  type Named,
  namedOf,
  type NamedOf,
  type Rules,
} from "../language/syntax.js";
import { engineVariables } from "../program/program.js";
import { termsOf } from "../text/words.js";
import { setUpDeck } from "./deck.js";
import { lowerSetting } from "./expression.js";
import { withStatesInFaults } from "./fault-states.js";
import { lowerForm } from "./forms.js";
import { Learned } from "./learned.js";
import { checked, type Detail, Lowering, UNKNOWN } from "./lowering.js";
import { forgotten, marksAndRecords, passingSlot } from "./marks.js";
import { forgottenInSeats, newParty, setUpSeats } from "./party.js";
import { lowerQuestions } from "./questions.js";
import { setUpStates } from "./state.js";
import { inlineDef, lowerMain, lowerRebirth } from "./statement.js";
import { type Lowered, type Slot, TRUTH } from "./symbols.js";
import { lowerTable } from "./table.js";
import { isTwoWay } from "./two-way.js";

/** Lowers the rules again and again, until nothing more is learned about them. */
function settle(rules: Rules, settings: Settings, detail: Detail, problems: Problems) {
  const choices = namedOf(rules, "choice").map(({ name }) => name.text);
  const dialect = { of: "rules", detail, inline: inlineDef, form: lowerForm } as const;
  const forgetProblems = problems.checkpoint();
  for (const learned = new Learned(); ; forgetProblems()) {
    learned.hasGrown = false;
    const slots = new Map<string, Slot>();
    const variables = engineVariables(termsOf(rules));
    const workspace = { rules, settings, choices, slots, problems, variables, party: undefined };
    const lowering = new Lowering(workspace, dialect, learned);
    const finish = lowerProgram(lowering, slots);
    if (learned.hasGrown) continue;
    const lowered = finish();
    // What is left to check is not used anywhere, and so may be a member's.
    lowering.isTrial = true;
    if (lowering.party) lowering.member = { seat: lowering.party.seats[0]!, role: "acting", exit: lowering.fresh() };
    return { lowering, lowered };
  }
}

/** The rules under these settings, as a program. */
export function lower(rules: Rules, settings: Settings, detail: Detail = "plain"): Lowered {
  const problems = new Problems();
  const given = [...settings].map(([key, value]) => ({ setting: rules.names.get(key) as NamedOf<"setting">, value }));
  return checked(problems, () => {
    for (const { setting, value } of given) resolveSetting(rules, setting, value, problems);
    const { lowering, lowered } = settle(rules, settings, detail, problems);
    for (const { setting, value } of given)
      if (!lowered.symbols.used.has(setting.name.key)) trySetting(lowering, setting, value);
    return lowered;
  });
}

/** Resolves the names in everything that the rules declare, used or not, and finds the errors in it. */
export function checkRules(declarations: Declarations): Rules {
  const problems = new Problems();
  return checked(problems, () => {
    const rules = resolveRules(declarations, problems);
    const settings: Settings = new Map();
    const { lowering, lowered } = settle(rules, settings, "plain", problems);
    for (const { aim } of problems.isEmpty ? rules.variants.values() : [])
      if (aim) problems.attempt(() => lowerQuestions(lowered, [{ question: aim }]));
    for (const named of rules.names.values()) if (!lowering.used.has(named.name.key)) tryUnused(lowering, named);
    const [first] = rules.party && !lowering.used.has("rebirth") ? (rules.rebirth ?? []) : [];
    if (first) problems.attempt(() => lowerRebirth(lowering, first.place));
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
    lowering.problems.attempt(() =>
      lowerTable(lowering, { name, place: name.place }, named, isTwoWay(named.rows) ? [UNKNOWN, UNKNOWN] : [UNKNOWN]),
    );
  if (named.kind !== "def") return;
  const values = named.parameters.map(() => UNKNOWN);
  lowering.problems.attempt(() => lowering.expand(name, () => inlineDef(lowering, named, values, name.place, false)));
}

function trySetting(lowering: Lowering, setting: NamedOf<"setting">, value: Expression): void {
  lowering.capture(() => lowering.problems.attempt(() => lowerSetting(lowering, setting.name, setting, value)));
}

/** Lowers the setup and the life, filling `slots`. What it gives makes the program of them. */
function lowerProgram(lowering: Lowering, slots: Map<string, Slot>): () => Lowered {
  const { rules, settings, choices, learned } = lowering;
  for (const named of marksAndRecords(lowering))
    if (!rules.party || learned.isMadeBy(named.name.key, "party"))
      slots.set(named.name.key, passingSlot(lowering, named));
  const passing = [...slots.values()];

  const [setup] = lowering.capture(() => {
    const party = rules.party && newParty(lowering, rules.party.seats);
    for (const deck of namedOf(rules, "deck")) slots.set(deck.name.key, setUpDeck(lowering, deck));
    setUpStates(lowering, slots, party !== undefined);
    if (party) setUpSeats(lowering);
  });
  const life = lowerMain(lowering);

  return () => {
    for (const [key, { name, variable }] of lowering.probes) {
      slots.set(key, { declared: name, variable, kind: TRUTH });
      passing.push(slots.get(key)!);
    }
    const forget = () => [...forgotten(passing), ...forgottenInSeats(lowering)];
    const program = {
      variables: [...lowering.variables],
      setup: [...forget(), ...setup],
      life: [...forget(), ...life],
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
      party: lowering.party && { ...lowering.party, readWhenEnded: new Set(lowering.readWhenEnded) },
      peers: lowering.listOrder.peersAmong([...slots.values()].filter(({ length }) => length !== undefined)),
    };
    return { program: withStatesInFaults(program, symbols), symbols };
  };
}
