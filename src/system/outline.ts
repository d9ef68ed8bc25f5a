import { textAt } from "../language/diagnostic.js";
import { listOffers } from "../language/settings.js";
import { decisionsOf, labelled, type Labelled, type Named, namedOf } from "../language/syntax.js";
import { wordsOf } from "../language/wording.js";
import { BUILT_IN } from "../language/words.js";
import { slotNamed } from "../lower/symbols.js";
import type { Worded } from "../text/words.js";
import { assumptionsOf } from "./assumptions.js";
import { lowerSystem, type System } from "./system.js";

export interface Quantity extends Labelled {
  /** The names that it may hold, if it holds choices. */
  choices?: string[] | undefined;
  /** Whether it only ever holds true or false. */
  isTruth: boolean;
  /** If it is a list. */
  length?: number | undefined;
  /** If it is a deck, which is asked about by the cards that are left. */
  isDeck?: true;
  /** If it belongs to a whole party, and not to each member. */
  isShared?: true;
}

export interface SettingOutline extends Labelled {
  /** Its present value, as typed. */
  value: string;
  /** Its `in` list; an even spread of 1,000 values if the list is longer. */
  offers: string[];
  isChoice: boolean;
}

export interface VariantOutline extends Labelled {
  settings: Record<string, string>;
  /** The aim that it plays for. */
  play?: string;
}

/** What a system declares. */
export interface Outline extends Worded {
  title: string;
  about: string[];
  /** Those that hold under its variants and settings. */
  assumptions: string[];
  settings: SettingOutline[];
  variants: VariantOutline[];
  fates: Labelled[];
  marks: Labelled[];
  /** Decks come last. */
  states: Quantity[];
  records: Quantity[];
  /** Each is also among the records. */
  decisions: (Labelled & { usually: string })[];
  party?: { seats: number; recruits: boolean };
  /** Built-in functions that a `def` or a table has taken the name of. */
  hidden?: string[];
}

/** What a system declares, under its variants and settings. */
export function outlineOf(system: System): Outline {
  const { rules } = system;
  const { symbols } = lowerSystem(system);
  const { party, slots } = symbols;
  const sharing = ({ name }: Named) => party && slots.has(name.key) && { isShared: true as const };
  const hidden = BUILT_IN.filter((word) => ["def", "table"].includes(rules.names.get(word)?.kind ?? ""));
  const decks = namedOf(rules, "deck").map((deck): Quantity => ({
    ...labelled(deck),
    ...sharing(deck),
    isTruth: false,
    isDeck: true,
  }));
  const quantity = (named: Named): Quantity => {
    const { kind, length } = slotNamed(symbols, named.name.key);
    return {
      ...labelled(named),
      ...sharing(named),
      length,
      isTruth: kind.is === "truth",
      choices: kind.is === "choice" ? kind.among.map((id) => symbols.choices[id]!) : undefined,
    };
  };
  return {
    title: rules.title,
    about: rules.about,
    assumptions: assumptionsOf(system),
    ...wordsOf(rules),
    settings: namedOf(rules, "setting").map((setting) => ({
      ...labelled(setting),
      value: textAt((symbols.settings.get(setting.name.key) ?? setting.value).place),
      offers: listOffers(setting.offers, 1_000),
      isChoice: setting.choices !== undefined,
    })),
    variants: [...rules.variants.values()].map(({ name, title, settings, aim }) => ({
      name: name.text,
      label: title,
      ...(aim && { play: aim.text }),
      settings: Object.fromEntries(settings.map((setting) => [setting.name.text, textAt(setting.value.place)])),
    })),
    fates: namedOf(rules, "fate").map(labelled),
    marks: namedOf(rules, "mark").map(labelled),
    states: [...namedOf(rules, "state").map(quantity), ...(hidden.includes("count") ? [] : decks)],
    records: namedOf(rules, "record").map(quantity),
    decisions: decisionsOf(rules).map(({ name, usually }) => ({
      ...labelled(rules.names.get(name.key)!),
      usually: textAt(usually.place),
    })),
    ...(party && { party: { seats: party.seats.length, recruits: party.recruits } }),
    ...(hidden.length > 0 && { hidden }),
  };
}
