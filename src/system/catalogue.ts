import { type Asked, callOf, itemOf, mentionOf, notOf, numberOf, operationOf } from "../language/build-question.js";
import type { Expression, Labelled } from "../language/syntax.js";
import { upTo } from "../text/lists.js";
import type { Outline, Quantity } from "./outline.js";

// The one list of what can be asked about a system. `odds`, saved odds, comparisons, reports and the notebook's menus
// all draw on it, so something new that the rules can declare is added here alone.

/** How a list is asked about: by its mean, by its sum, or item by item. A list of choices has only items. */
export type ListView = "mean" | "sum" | "items";
/** How a mark is asked about: in the last life alone, as made at least once, or by how often. */
export type MarkView = "last" | "once" | "times";

/** Which side of a declared name a subject is. */
export interface Aspect {
  marking?: MarkView;
  /** Without an `item`, it is the whole list. */
  list?: { view: ListView; length: number; item?: number };
  /** For the event that it holds one choice. */
  choice?: string;
  /** For the number of cards left in a deck. */
  isDeck?: true;
}

/** The members left; the seats that have lost one, if recruits make that another matter; and the two kinds of loss. */
export type PartyFigure = "left" | "bereft" | "losing-someone" | "losing-everyone";

/** Something that can be asked about. A state is asked about among the living, unless a party shares it. */
export interface Subject extends Labelled, Asked {
  kind: "alive" | "fate" | "mark" | "state" | "record" | "lives" | "party";
  /** An `event` has only a chance. `truth` is a state or a record that is true or false. */
  holds: "event" | "truth" | "number" | "choice";
  choices: string[];
  aspect: Aspect;
}

export interface Catalogue {
  alive: Subject;
  fates: Subject[];
  marks: Subject[];
  states: Subject[];
  records: Subject[];
  lives: Subject;
  /** Empty unless there is a party that can lose a member. Each one's `name` is a `PartyFigure`. */
  party: Subject[];
}

export interface Views {
  marks: MarkView;
  lists: ListView;
  /** How to write a name in a question. By default, as it is declared. */
  spell?: (name: string) => string;
}

export type Declared = Pick<Outline, "fates" | "marks" | "states" | "records" | "party" | "hidden">;

/** Longer lists are itemised by their ends and their sum. */
const MOST_ITEMS = 100;

function partsOfList(name: string, { length = 0, choices }: Quantity, view: ListView): (Asked & Aspect)[] {
  const item = (index: number) => ({ subject: itemOf(name, index), list: { view, length, item: index } });
  const sum = callOf("sum", mentionOf(name));
  const whole = { subject: view === "mean" ? operationOf(sum, "/", numberOf(length)) : sum, list: { view, length } };
  if (view !== "items") return [choices ? item(1) : whole];
  return length > MOST_ITEMS
    ? [item(1), item(length), ...(choices ? [] : [whole])]
    : upTo(length).map((index) => item(index + 1));
}

function partySubjects({ party, fates, hidden = [] }: Declared, spell: (name: string) => string): Subject[] {
  if (!party || fates.length === 0 || hidden.includes("members")) return [];
  const subjectOf = (name: PartyFigure, holds: Subject["holds"], subject: Expression): Subject => ({
    kind: "party",
    name,
    label: name,
    subject,
    holds,
    choices: [],
    aspect: {},
  });
  const left = callOf("members", mentionOf("alive"));
  const endings = fates.map(({ name }) => operationOf(callOf("total", mentionOf(spell(name))), ">", numberOf(0)));
  const bereft = callOf(
    "members",
    endings.reduce((any, one) => operationOf(any, "or", one)),
  );
  const loss = party.recruits
    ? operationOf(bereft, ">", numberOf(0))
    : operationOf(callOf("members", notOf(mentionOf("alive"))), ">", numberOf(0));
  return [
    subjectOf("left", "number", left),
    ...(party.recruits ? [subjectOf("bereft", "number", bereft)] : []),
    subjectOf("losing-someone", "event", loss),
    subjectOf("losing-everyone", "event", operationOf(left, "==", numberOf(0))),
  ];
}

/** Everything that can be asked about these declarations. */
export function catalogueOf(declared: Declared, views: Views): Catalogue {
  const { spell = (name) => name } = views;
  const plain = (kind: Subject["kind"], { name, label }: Labelled, holds: Subject["holds"] = "event"): Subject => ({
    kind,
    name,
    label,
    subject: mentionOf(spell(name)),
    holds,
    choices: [],
    aspect: {},
  });
  const mark = (one: Labelled): Subject => {
    const { subject: last, ...rest } = plain("mark", one, views.marks === "times" ? "number" : "event");
    const times = callOf("total", last);
    const subject = { last, times, once: operationOf(times, ">", numberOf(0)) }[views.marks];
    return { ...rest, subject, aspect: { marking: views.marks } };
  };
  const quantity = (kind: "state" | "record", one: Quantity): Subject[] => {
    const { choices, isTruth, length, name } = one;
    const whole = { ...plain(kind, one, choices ? "choice" : isTruth ? "truth" : "number"), choices: choices ?? [] };
    const counted = kind === "state" && !one.isShared ? { ...whole, given: mentionOf("alive") } : whole;
    if (one.isDeck) return [{ ...counted, subject: callOf("count", whole.subject), aspect: { isDeck: true } }];
    if (length === undefined) return [counted];
    return partsOfList(spell(name), one, views.lists).map(({ subject, ...aspect }) => ({
      ...counted,
      subject,
      aspect,
      holds: aspect.list?.item === undefined ? "number" : counted.holds,
    }));
  };
  return {
    alive: plain("alive", { name: "alive", label: "alive" }),
    fates: declared.fates.map((fate) => plain("fate", fate)),
    marks: declared.marks.map(mark),
    states: declared.states.flatMap((state) => quantity("state", state)),
    records: declared.records.flatMap((record) => quantity("record", record)),
    lives: plain("lives", { name: "lives", label: "lives" }, "number"),
    party: partySubjects(declared, spell),
  };
}

/** `alive`, and then everything that the rules declare. */
export const subjectsIn = ({ alive, fates, marks, states, records, party }: Catalogue): Subject[] => [
  alive,
  ...fates,
  ...marks,
  ...states,
  ...records,
  ...party,
];

/** For a subject that holds a choice, the event that it holds each one. */
export function eventsOf(whole: Subject, spell = (name: string) => name): Subject[] {
  return whole.choices.map((choice) => ({
    ...whole,
    subject: operationOf(whole.subject, "==", mentionOf(spell(choice))),
    holds: "event",
    choices: [],
    aspect: { ...whole.aspect, choice },
  }));
}
