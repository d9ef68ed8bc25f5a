import type { Aspect, PartyFigure, Subject } from "../system/catalogue.js";

// What readers call the things that can be asked about.

export const ALIVE = "Still alive";

export const OF_PARTY: Record<PartyFigure, string> = {
  left: "Members left",
  bereft: "Seats that have lost a member",
  "losing-someone": "Has lost someone",
  "losing-everyone": "Has lost everyone",
};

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
export function saySubject({ kind, label, aspect }: Pick<Subject, "kind" | "label" | "aspect">): string {
  if (kind === "alive" || kind === "lives") return kind === "alive" ? ALIVE : "Lives rolled";
  if (kind === "party") return OF_PARTY[label as PartyFigure];
  return label + MARKINGS[aspect.marking ?? "last"] + sayListPart(aspect) + (aspect.choice ? `: ${aspect.choice}` : "");
}
