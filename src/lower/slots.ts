import { refuse } from "../language/diagnostic.js";
import { type Name, namedOf } from "../language/syntax.js";
import { binary, constant, not, read, truth } from "../program/build.js";
import { FATE, type Value } from "../program/program.js";
import { termsOf } from "../text/words.js";
import { refuseWholeList } from "./lists.js";
import { asTruth, Lowering, type Member, type Typed } from "./lowering.js";
import { asPool } from "./pool.js";
import { poolIn } from "./pool-variables.js";
import type { Slot } from "./symbols.js";

// From a name to where it is kept.

/** The member in scope, for a name that is a member's. */
export function memberFor({ member, inSetup }: Lowering, { text, place }: Name): Member {
  const hint = inSetup
    ? "`shared` state is set up before any member is."
    : `Put it under \`each member:\`, or ask about them all, as in \`members(CONDITION)\` or \`sum(${text} of members)\`.`;
  return member ?? refuse(`\`${text}\` belongs to a member, and none is meant here.`, place, hint);
}

/** Nothing for a name that has no slot here. */
export function slotIfAny(lowering: Lowering, name: Name): Slot | undefined {
  const local = lowering.rules.locals.get(name);
  return local ? lowering.locals.get(local) : lowering.find(name.key);
}

export function slotOf(lowering: Lowering, name: Name): Slot {
  const slot = slotIfAny(lowering, name);
  if (slot) return slot;
  // Its `let` had an error, which has been noted.
  if (lowering.rules.locals.has(name)) lowering.skipUnresolved(name);
  const named = lowering.rules.names.get(name.key);
  if (!named && ["lives", "alive", ...(lowering.party ? ["adventures"] : [])].includes(name.key))
    refuse(`\`${name.text}\` is kept by Bardo, and is not a list.`, name.place);
  if (!named) lowering.skipUnresolved(name);
  const isOwn = named.kind === "mark" || named.kind === "record" || (named.kind === "state" && !named.isShared);
  if (lowering.party && isOwn) memberFor(lowering, name);
  if (named.kind === "state" || named.kind === "deck")
    refuse(`\`${name.text}\` has no value yet.`, name.place, "State is set up from top to bottom: declare it earlier.");
  return refuse(`\`${name.text}\` is a ${named.kind}, not a list.`, name.place);
}

export const stockOf = ({ variable, deck }: Slot): Value[] => deck!.cards.map((_, kind) => read(variable + kind));

export function readSlot(lowering: Lowering, name: Name): Typed {
  const { text, place } = name;
  const { variable, kind, length, made, fixed, pool, index, deck } = slotOf(lowering, name);
  if (pool) return asPool(poolIn(pool));
  if (deck)
    refuse(
      `\`${text}\` is a deck.`,
      place,
      `Take a card with \`draw(${text})\`, or see what is left with \`count(${text})\`.`,
    );
  if (length !== undefined) refuseWholeList(name);
  if (made !== undefined) {
    const period =
      lowering.party && !lowering.member?.life?.has(name.key) ? "adventure" : termsOf(lowering.rules).ownLife;
    lowering.failIf(not(read(made)), {
      place,
      message: `\`${text}\` is read before it is recorded in this ${period}.`,
      hint: `A record lasts one ${period}. To keep a value, use \`state\`.`,
    });
  }
  if (index) index.loose++;
  return { value: fixed ?? read(variable), kind, index };
}

/** The number that `end` gives a fate, counting from 1; 0 if there is no such fate. */
export const fateNumber = ({ rules }: Lowering, { key }: Name): number =>
  1 + namedOf(rules, "fate").findIndex((fate) => fate.name.key === key);

/** `alive` or a fate. The rules can read these only of the seats that they count. */
export function readStanding(lowering: Lowering, name: Name): Typed {
  const { text, place } = name;
  const { member, party, dialect } = lowering;
  const fate = constant(fateNumber(lowering, name));
  if (member?.role === "counted")
    return asTruth(name.key === "alive" ? truth(read(member.seat.alive)) : binary("eq", read(member.seat.fate), fate));
  if (dialect.of === "question") return asTruth(binary("eq", read(FATE), fate));
  if (party)
    refuse(`The rules can read \`${text}\` only of the seats that they count.`, place, `Write \`members(${text})\`.`);
  if (name.key === "alive")
    refuse("Only a question can read `alive`.", place, "While the rules run, the soul has not ended.");
  return refuse(
    `\`${text}\` is a fate, which only a question can read.`,
    place,
    `To end the soul, write \`end ${text}\`.`,
  );
}

/** Whether the name is the count of a party's adventures, which any name of the rules' own comes before. */
export const isAdventures = ({ rules }: Lowering, name: Name): boolean =>
  name.key === "adventures" && rules.party !== undefined && !rules.names.has(name.key) && !rules.locals.has(name);
