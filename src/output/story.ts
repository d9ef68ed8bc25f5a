import type { Story, StoryEvent, StoryLife } from "../answer/story.js";
import { printable } from "../text/escape.js";
import { grouped } from "../text/numbers.js";
import { capital, counting, sayLives, type Terms, termsOf } from "../text/words.js";
import { sayName } from "./describe.js";
import { sayPlay, sayWorth } from "./numbers.js";
import { type Table, tableAsText } from "./table.js";

/** Of a long list, those nearest to the one that was taken. */
const MOST_OPTIONS = 9;

/** "; worth of each option: false: 31.2%, true: 23%". */
function sayOptions({ options, value, isChance = false }: StoryEvent & { kind: "choose" }): string {
  if (!options) return "";
  const taken = options.findIndex((option) => option.value === value);
  const first = Math.max(0, Math.min(taken - (MOST_OPTIONS >> 1), options.length - MOST_OPTIONS));
  const shown = options
    .slice(first, first + MOST_OPTIONS)
    .map((one) => `${one.value}: ${sayWorth({ ...one, value: one.worth }, isChance)}`);
  const rest = options.length - shown.length;
  return `; worth of each option: ${shown.join(", ")}${rest > 0 ? `, and ${grouped(rest)} more` : ""}`;
}

/** "2d6 rolls 7 (3, 4)". */
export function sayEvent(event: StoryEvent, terms: Terms): string {
  if (event.isCutShort) return `(the rest of this ${terms.life} is left out)`;
  return (event.seat === undefined ? "" : `seat ${event.seat}: `) + sayHappening(event, terms);
}

function sayHappening(event: StoryEvent, terms: Terms): string {
  const aside = "label" in event && event.label ? ` (${event.label})` : "";
  switch (event.kind) {
    case "dice":
      return `${event.dice} rolls ${event.total}${event.faces ? ` (${event.faces.join(", ")})` : ""}`;
    case "set":
      return `${event.name}${event.item === undefined ? "" : `[${event.item}]`} is now ${event.value}`;
    case "test":
      return `${event.condition}? ${event.holds ? "yes" : "no"}`;
    case "row":
      return `${event.table}: ${event.value} is in row ${event.row}`;
    case "cell":
      return `${event.table}: ${event.values.join(" by ")} is in row ${event.row}`;
    case "pool": {
      const rest = event.size - event.dice.length;
      return `${event.name} is ${event.dice.join(", ") || "empty"}${rest > 0 ? `, and ${grouped(rest)} more` : ""}`;
    }
    case "card":
      return `${event.draw} is ${event.value}`;
    case "put":
      return `${event.value} goes into ${event.deck}`;
    case "shuffle":
      return `shuffle ${event.deck}`;
    case "rebirth":
      return `${terms.ownLife} ${event.life} begins`;
    case "picked":
      return "is picked";
    case "recruit":
      return "a recruit joins";
    case "record":
      return `record ${event.name} = ${event.value}${aside}`;
    case "choose":
      return `choose ${event.name} = ${event.value}${aside}${sayOptions(event)}`;
    case "mark":
    case "end":
      return `${event.kind} ${event.name}${aside}`;
  }
}

/** A story in which each event also has its `text`. */
export interface WordedStory extends Story {
  lives: (Omit<StoryLife, "events"> & { events: (StoryEvent & { text: string })[] })[];
}

export function wordStory(story: Story): WordedStory {
  const terms = storyTerms(story);
  const lives = story.lives.map((life) => ({
    ...life,
    events: life.events.map((event) => ({ ...event, text: sayEvent(event, terms) })),
  }));
  return { ...story, lives };
}

export const storyTerms = ({ lives, words }: Story): Terms => termsOf({ words, party: lives[0]?.seats });

/** "Life 3", "Adventure 3". */
export const sayHeading = ({ life }: StoryLife, terms: Terms): string =>
  life > 0 ? `${capital(terms.life)} ${life}` : "Setting up";

export function sayEnding(story: Story): string {
  const [{ life, seats }, { fate }, terms] = [story.lives.at(-1)!, story, storyTerms(story)];
  if (!seats)
    return fate
      ? `Ends in ${terms.life} ${life}: ${sayName(fate.name, story)}.`
      : `${terms.alive} after ${sayLives(life, terms)}.`;
  const living = seats.filter((seat) => !seat.fate).length;
  return living > 0
    ? `${living} of ${seats.length} ${terms.stillAlive} after ${sayLives(life, terms)}.`
    : `Nobody is left after ${terms.life} ${life}.`;
}

const listStates = (states: StoryLife["states"]) =>
  Object.entries(states).map(([name, value]) => `${name} ${Array.isArray(value) ? `[${value.join(", ")}]` : value}`);

/** How things stand after a life: one line, and for a party one more for each seat. */
export function sayStates({ states, decks = {}, seats = [] }: StoryLife, terms: Terms): string[] {
  const own = [
    ...listStates(states),
    ...Object.entries(decks).map(([name, cards]) => `${name} ${counting(cards, "card")}`),
  ];
  const bySeat = seats.map(
    (seat, index) =>
      `seat ${index + 1}: ${[seat.fate?.label ?? terms.stillAlive, ...listStates(seat.states)].join(", ")}`,
  );
  return [own.join(", "), ...bySeat].filter(Boolean);
}

/** `file` is the system's own; lines from elsewhere say where they are from. */
const whereIs = (event: StoryEvent, file: string) =>
  event.file === file ? `line ${event.line}` : `${event.file}:${event.line}`;

export function storyTable(story: Story, file: string): Table {
  const terms = storyTerms(story);
  return {
    head: [capital(terms.life), "Where", "What happens"],
    rows: story.lives.flatMap(({ life, events }) =>
      events.map((event) => [life, whereIs(event, file), sayEvent(event, terms)]),
    ),
  };
}

export function storyAsText(story: Story, file: string): string {
  const terms = storyTerms(story);
  const lives = story.lives
    .filter(({ events, life }) => life > 0 || events.length > 0)
    .map((life) => {
      const events = tableAsText({
        head: ["", ""],
        rows: life.events.map((event) => [`  ${whereIs(event, file)}`, sayEvent(event, terms)]),
      });
      const states = life.life > 0 ? sayStates(life, terms) : [];
      return [
        sayHeading(life, terms),
        events,
        ...states.map((line, at) => `  ${at === 0 ? "Now:" : "    "} ${printable(line)}`),
      ]
        .filter(Boolean)
        .join("\n");
    });
  return [
    `${capital(terms.trial)} ${grouped(story.soul)}, seed ${story.seed}${printable(sayPlay(story))}`,
    ...lives,
    printable(sayEnding(story)),
  ].join("\n\n");
}
