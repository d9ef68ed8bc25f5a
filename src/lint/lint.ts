import { batchesFor } from "../answer/ask.js";
import { checkOptions, type DiceOptions } from "../answer/options.js";
import { BardoError } from "../language/diagnostic.js";
import { countOffers } from "../language/settings.js";
import { namedOf, questionsIn } from "../language/syntax.js";
import { wordsOf } from "../language/wording.js";
import { playedAtRandom } from "../play/at-random.js";
import { lowerPlayed } from "../play/played.js";
import { outlineOf } from "../system/outline.js";
import { type Choices, lowerSystem, type System, vary } from "../system/system.js";
import type { Worded } from "../text/words.js";
import { EFFORT, LintCase } from "./case.js";
import { findErrors } from "./errors.js";
import { errorFinding, type LintFinding } from "./finding.js";
import { findGrowth } from "./growth.js";
import { Reach } from "./reach.js";
import { findRolledAgain } from "./rolled-again.js";
import { findTrap, type Trap } from "./traps.js";

export interface LintOptions extends DiceOptions {
  /** `false` tries only the rules as they are, which is quicker; unreached places are then left out. */
  everyCase?: boolean | undefined;
}

export interface Lint extends Worded {
  /** Faults first, then by line. */
  findings: LintFinding[];
  /** The variants and settings tried, one at a time; "" stands for the rules as they are. */
  cases: string[];
  /** Settings whose lists are so long that only an even spread was tried. */
  thinned: string[];
  /** If the rules are a party's. Each `life` of a finding is then an adventure. */
  party?: true;
}

interface Case {
  name: string;
  choices: Choices;
  setting?: string;
}

function casesOf(system: System): Case[] {
  const { variants, settings } = outlineOf(system);
  return [
    { name: "", choices: {} },
    ...variants.map(({ name }) => ({ name: `variant ${name}`, choices: { variants: [name] } })),
    ...settings.flatMap(({ name, offers, value }) =>
      offers
        .filter((offer) => offer !== value)
        .map((offer) => ({ name: `${name} = ${offer}`, choices: { set: { [name]: offer } }, setting: name })),
    ),
  ];
}

const ANY_PLAY = "some ways of playing";

const keyOf = ({ place, kind, detail }: LintFinding) =>
  [place?.file, place?.line, place?.column, kind, detail.code === "error" && detail.identity].join(":");

/** Looks for what playtesting would take years to find, under every variant and each setting's listed values. */
export async function lint(system: System, options: LintOptions = {}): Promise<Lint> {
  checkOptions(options);
  const { rules } = system;
  const { everyCase = true } = options;
  const cases = casesOf(system).slice(0, everyCase ? undefined : 1);
  const found = new Map<string, LintFinding>();
  const add = (finding: LintFinding) => {
    const key = keyOf(finding);
    const earlier = found.get(key);
    if (earlier) earlier.cases = [...new Set([...earlier.cases, ...finding.cases])];
    else found.set(key, { ...finding });
  };
  const reach = new Reach(options);
  const used = new Set<string>();
  const traps = new Map<Case, Trap | false | undefined>();
  let steady = namedOf(rules, "state");

  const orFault = <T>(name: string, work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof BardoError)) throw error;
      for (const diagnostic of error.diagnostics) add(errorFinding(diagnostic, "proved", [name]));
      return undefined;
    }
  };

  for (const expectation of rules.expectations)
    orFault("", () =>
      batchesFor(
        system,
        questionsIn(expectation).map((question) => ({ question })),
        {},
      ),
    );
  for (const one of cases) {
    options.signal?.throwIfAborted();
    const effort = one === cases[0] ? EFFORT.first : EFFORT.other;
    const lintCase = orFault(
      one.name,
      () => new LintCase(one.name, lowerPlayed(vary(system, one.choices), [], "probes"), effort),
    );
    if (!lintCase) continue;
    for (const key of lintCase.lowered.symbols.used) used.add(key);
    (await findErrors(lintCase, options)).forEach(add);
    if (lintCase.lowered.play?.how === "usual") {
      const open = lowerSystem(vary(system, one.choices), [], "probes");
      const anyPlay = new LintCase(
        [one.name, ANY_PLAY].filter(Boolean).join(" and "),
        { ...open, program: playedAtRandom(open) },
        effort,
      );
      // How likely an error is depends on the player.
      for (const { chance: _, rolls: __, ...finding } of await findErrors(anyPlay, options))
        if (!found.has(keyOf(finding))) add(finding);
      (await reach.standIns(lintCase)).forEach(add);
      if (everyCase) await reach.search(anyPlay);
    } else if (everyCase) await reach.search(lintCase);
    if (namedOf(rules, "fate").length > 0) traps.set(one, findTrap(lintCase));
    const growing = await findGrowth(lintCase, steady, options);
    growing.forEach(add);
    steady = steady.filter((state) => !growing.has(state));
  }

  findRolledAgain(rules).forEach(add);
  if (everyCase) reach.findings(rules).forEach(add);
  for (const { kind, name } of rules.names.values())
    if ((kind === "setting" || kind === "table" || kind === "def") && !used.has(name.key) && everyCase)
      add({
        detail: { code: "unused", what: kind },
        place: name.place,
        severity: "remark",
        kind: "unused",
        basis: "proved",
        cases: [],
      });
  const byPlace = (a: LintFinding, b: LintFinding) =>
    Number(b.severity === "fault") - Number(a.severity === "fault") || (a.place?.line ?? 0) - (b.place?.line ?? 0);
  const thinned = namedOf(rules, "setting")
    .filter(({ offers }) => countOffers(offers) > 1_000)
    .map(({ name }) => name.text);
  return {
    findings: [...found.values(), ...trapRemarks(system, traps)].toSorted(byPlace),
    cases: cases.map(({ name }) => name),
    thinned,
    ...(rules.party && { party: true }),
    ...wordsOf(rules),
  };
}

function trapRemarks(system: System, traps: Map<Case, Trap | false | undefined>): LintFinding[] {
  const remark = { severity: "remark", kind: "endless", basis: "proved" } as const;
  if (namedOf(system.rules, "fate").length === 0) return [{ ...remark, detail: { code: "no-fate" }, cases: [] }];
  const trapped = [...traps].filter((entry): entry is [Case, Trap] => Boolean(entry[1]));
  const [first] = trapped;
  if (!first) return [];
  const [{ name }, { sign, isEveryone, chance }] = first;
  // The settings that it hangs on are those with another listed value under which no trap was found.
  const loosening = new Set([...traps].filter(([, trap]) => !trap).map(([{ setting }]) => setting));
  const settings = outlineOf(system).settings.filter((setting) => loosening.has(setting.name));
  const detail = { code: "trapped", under: name, settings, isEveryone, sign: sign?.test, chance: chance() } as const;
  return [{ ...remark, detail, place: sign?.place, cases: trapped.map(([one]) => one.name) }];
}
