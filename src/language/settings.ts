import { evenSpread } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { refuse, suggestOneOf, textAt } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import {
  type Change,
  type Expression,
  isVariant,
  type Name,
  type NamedOf,
  namedOf,
  type Offer,
  type Question,
  type Rules,
  type Variant,
} from "./syntax.js";

/** The settings that differ from their declarations, by key. */
export type Settings = Map<string, Expression>;

export function findSetting(rules: Rules, name: Name): NamedOf<"setting"> {
  const named = rules.names.get(name.key);
  if (named?.kind === "setting") return named;
  const hint = suggestOneOf(
    name.text,
    namedOf(rules, "setting").map((setting) => setting.name.text),
  );
  const message = named
    ? `\`${name.text}\` is a ${named.kind}, and only a \`param\` can be set.`
    : `There is no setting called \`${name.text}\`.`;
  return refuse(message, name.place, hint);
}

/** Applies variants and single settings, left to right. */
export function applyChanges(rules: Rules, changes: Change[]): Settings {
  const settings: Settings = new Map();
  for (const { name, value } of changes.filter(({ aim }) => !aim)) {
    for (const one of value ? [{ name, value }] : findVariant(rules, name).settings)
      settings.set(findSetting(rules, one.name).name.key, one.value);
  }
  return settings;
}

/** The aim that is played for after these changes, which is the last that any of them names. */
export const aimUnder = (rules: Rules, changes: Change[]): Question | undefined =>
  changes.map((change) => (isVariant(change) ? findVariant(rules, change.name).aim : change.aim)).findLast(Boolean);

/** A variant's settings, and then its aim if it has one. */
export const changesIn = ({ name, settings, aim }: Variant): Change[] => [...settings, ...(aim ? [{ name, aim }] : [])];

/** A change as it is typed. */
export function printChange({ name, value, aim }: Change): string {
  if (aim) return `play ${aim.text}`;
  return value ? `${name.text} = ${textAt(value.place)}` : name.text;
}

function findVariant(rules: Rules, name: Name): Variant {
  const variant = rules.variants.get(name.key);
  if (variant) return variant;
  const hint =
    rules.names.get(name.key)?.kind === "setting"
      ? `It is a setting, so give it a value: \`${name.text} = ...\`.`
      : suggestOneOf(
          name.text,
          [...rules.variants.values()].map((known) => known.name.text),
        );
  return refuse(`There is no variant called \`${name.text}\`.`, name.place, hint);
}

export const countOffers = (offers: Offer[]): number =>
  offers.reduce(
    (sum, offer) => sum + (offer.kind === "range" ? Math.floor((offer.to - offer.from) / offer.step) + 1 : 1),
    0,
  );

/** Each value of an `in` list, as it would be typed. With `most`, an even spread that keeps both ends. */
export function listOffers(offers: Offer[], most?: number): string[] {
  const count = countOffers(offers);
  if (most === undefined && count > LIMITS.sweepCells)
    refuse(
      `This list holds ${grouped(count)} values; the limit is ${grouped(LIMITS.sweepCells)}.`,
      offers[0]!.place,
      "Take bigger steps, as in `0..100:5`.",
    );
  return evenSpread(count, most ?? count).map((index) => offerAt(offers, index));
}

function offerAt(offers: Offer[], index: number): string {
  let rest = index;
  for (const offer of offers) {
    const count = countOffers([offer]);
    if (rest < count) return offer.kind === "range" ? String(offer.from + rest * offer.step) : textAt(offer.place);
    rest -= count;
  }
  throw new RangeError("No such value in the list.");
}
