import type { Aspect, PartyFigure, Subject } from "../system/catalogue.js";
import { capital, type Terms, withArticle } from "../text/words.js";
import { plainName } from "./describe.js";

// What readers call the things that can be asked about.

export const sayOfParty = (figure: PartyFigure, { soul, souls }: Terms): string =>
  ({
    left: `${capital(souls)} left`,
    bereft: `Seats that have lost ${withArticle(soul)}`,
    "losing-someone": "Has lost someone",
    "losing-everyone": "Has lost everyone",
  })[figure];

/** ", sum of 6"; nothing if it is no list or deck. */
export function sayListPart({ list, isDeck }: Aspect): string {
  if (isDeck) return ", cards left";
  if (!list) return "";
  const { view, item, length } = list;
  switch (view) {
    case "mean":
      return item ? ", first item" : ", per item";
    case "sum":
      return `, ${item ? "first" : "sum"} of ${length}`;
    case "items":
      return item ? `, item ${item}` : ", summed";
  }
}

const MARKINGS = { last: "", once: ", at least once", times: ", number of times" };

/** "Other skills, item 2", "Kin: elf", "Goes mad, at least once". */
export function saySubject(
  { kind, name, label, aspect }: Pick<Subject, "kind" | "name" | "label" | "aspect">,
  terms: Terms,
): string {
  if (kind === "alive" || kind === "lives") return kind === "alive" ? terms.alive : `${capital(terms.ownLives)} rolled`;
  if (kind === "party") return sayOfParty(name as PartyFigure, terms);
  const whole = (label === name ? plainName(name) : label) + MARKINGS[aspect.marking ?? "last"] + sayListPart(aspect);
  return aspect.choice ? `${whole}: ${aspect.choice}` : whole;
}
