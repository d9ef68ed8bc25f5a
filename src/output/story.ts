import type { Story, StoryEvent, StoryLife } from "../answer/story.js";
import { printable } from "../text/escape.js";
import { grouped } from "../text/numbers.js";
import { sayLives } from "../text/words.js";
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
export function sayEvent(event: StoryEvent): string {
  if (event.isCutShort) return "(the rest of this life is left out)";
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

export const wordStory = (story: Story): WordedStory => ({
  ...story,
  lives: story.lives.map((life) => ({
    ...life,
    events: life.events.map((event) => ({ ...event, text: sayEvent(event) })),
  })),
});

export function sayEnding({ fate, lives }: Story): string {
  return fate ? `Ends in life ${lives.length - 1}: ${fate.label}.` : `Still alive after ${sayLives(lives.length - 1)}.`;
}

export const sayStates = ({ states }: StoryLife): string =>
  Object.entries(states)
    .map(([name, value]) => `${name} ${Array.isArray(value) ? `[${value.join(", ")}]` : value}`)
    .join(", ");

/** `file` is the system's own; lines from elsewhere say where they are from. */
const whereIs = (event: StoryEvent, file: string) =>
  event.file === file ? `line ${event.line}` : `${event.file}:${event.line}`;

export function storyTable({ lives }: Story, file: string): Table {
  return {
    head: ["Life", "Where", "What happens"],
    rows: lives.flatMap(({ life, events }) => events.map((event) => [life, whereIs(event, file), sayEvent(event)])),
  };
}

export function storyAsText(story: Story, file: string): string {
  const lives = story.lives
    .filter(({ events, life }) => life > 0 || events.length > 0)
    .map((life) => {
      const events = tableAsText({
        head: ["", ""],
        rows: life.events.map((event) => [`  ${whereIs(event, file)}`, sayEvent(event)]),
      });
      const states = life.life > 0 && sayStates(life);
      return [life.life > 0 ? `Life ${life.life}` : "Setting up", events, states && `  Now: ${states}`]
        .filter(Boolean)
        .join("\n");
    });
  return [
    `Soul ${grouped(story.soul)}, seed ${story.seed}${printable(sayPlay(story))}`,
    ...lives,
    printable(sayEnding(story)),
  ].join("\n\n");
}
