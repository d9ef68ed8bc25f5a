import type { Story, StoryEvent, StoryLife } from "../answer/story.js";
import { keyOf } from "../language/words.js";
import { plainName, sayName, type Voice, withLabels } from "./describe.js";
import { sayEvent, sayStates, storyTerms } from "./story.js";

// For a page, a story is told by its labels.

const readerVoice = (story: Story): Voice => ({ ...story, party: story.lives[0]?.seats });

function sayHeld<T>(name: string, value: T, { truths = [] }: Story): T | string {
  if (truths.some((one) => keyOf(one) === keyOf(name))) return value ? "yes" : "no";
  return typeof value === "string" ? plainName(value) : value;
}

function labelledEvent(event: StoryEvent, story: Story): StoryEvent {
  const voice = readerVoice(story);
  if (event.kind === "dice") return { ...event, dice: withLabels(event.dice, voice) };
  if (event.kind === "test") return { ...event, condition: withLabels(event.condition, voice) };
  if (event.kind === "row" || event.kind === "cell")
    return { ...event, table: withLabels(event.table, voice), row: withLabels(event.row, voice) };
  if (event.kind === "card") return { ...event, draw: withLabels(event.draw, voice) };
  if (event.kind === "put" || event.kind === "shuffle") return { ...event, deck: sayName(event.deck, voice) };
  if (event.kind === "pool") return { ...event, name: sayName(event.name, voice) };
  return event.kind === "set"
    ? { ...event, name: sayName(event.name, voice), value: sayHeld(event.name, event.value, story) }
    : event;
}

/** Whether it is one of the things that the rules tell of, and not a step on the way. */
export const isTold = (event: StoryEvent): event is StoryEvent & { kind: "mark" | "record" | "choose" | "end" } =>
  ["mark", "record", "choose", "end"].includes(event.kind);

export function tellEvent(event: StoryEvent, story: Story): string {
  if (!isTold(event) || event.isCutShort) return sayEvent(labelledEvent(event, story), storyTerms(story));
  const value = "value" in event ? `: ${sayHeld(event.name, event.value, story)}` : "";
  return `${event.seat ? `seat ${event.seat}: ` : ""}${sayName(event.name, story)}${value}`;
}

export function tellStates(life: StoryLife, story: Story): string[] {
  const named = <T>(all: Record<string, T>, say: (name: string, value: T) => T) =>
    Object.fromEntries(Object.entries(all).map(([name, value]) => [`${sayName(name, story)}:`, say(name, value)]));
  const statesOf = (states: StoryLife["states"]) =>
    named(states, (name, value) =>
      Array.isArray(value) ? value.map((item) => sayHeld(name, item, story)) : sayHeld(name, value, story),
    );
  const seats = (life.seats ?? []).map(({ fate, states, lives }) => ({
    lives,
    fate: fate && { ...fate, label: sayName(fate.name, story) },
    states: statesOf(states),
  }));
  return sayStates(
    { ...life, states: statesOf(life.states), decks: named(life.decks ?? {}, (_, cards) => cards), seats },
    storyTerms(story),
  );
}
