import type { Story, StoryLife } from "../answer/story.js";
import { linesOf } from "../language/outline.js";
import type { Source } from "../language/syntax.js";
import { sayEnding, sayEvent, sayHeading, sayStates } from "../output/story.js";
import { tableAsHtml } from "../output/table.js";
import { escapeHtml } from "../text/escape.js";
import { grouped } from "../text/numbers.js";

// The rules and a soul's story, as HTML.

const MOST = { lines: 1_200, characters: 60_000, rolls: 60, happenings: 14, states: 400 };

/** Folders are left out, since a page is for publishing. */
export const baseName = (file: string): string => file.replace(/^.*[\\/]/, "");

export const speaksOfAssuming = (text: string): boolean => /\bassum|\bours\b/i.test(text);

const isAssumed = (line: string) =>
  /^\s*param\s/i.test(line) || (/^\s*about\s|#/i.test(line) && speaksOfAssuming(line));

export function rulesAsHtml({ text }: Source): string {
  const all = linesOf(text.trimEnd());
  let characters = 0;
  const shown = all.slice(0, MOST.lines).filter((line) => (characters += line.length) <= MOST.characters);
  const lines = shown.map((line) => {
    const look = isAssumed(line) ? ' class="assumed"' : /^\s*#/.test(line) ? ' class="comment"' : "";
    return `<span${look}>${escapeHtml(line)}\n</span>`;
  });
  const rest = all.length - shown.length;
  const key = shown.some(isAssumed)
    ? "<p>Shaded lines are assumptions: the settings, and any remark that speaks of one.</p>"
    : "";
  return `${key}<pre class="rules">${lines.join("")}</pre>${rest > 0 ? `<p class="note">The other ${grouped(rest)} lines are left out.</p>` : ""}`;
}

function lifeAsHtml(life: StoryLife, file: string): string {
  const { events } = life;
  const told = events.filter(
    (event) => event.kind === "mark" || event.kind === "record" || event.kind === "choose" || event.kind === "end",
  );
  const happenings = told
    .slice(0, MOST.happenings)
    .map(
      (event) =>
        `${event.seat ? `Seat ${event.seat}: ` : ""}${event.label || event.name}${"value" in event ? `: ${event.value}` : ""}.`,
    );
  const rolls = events
    .filter(({ kind }) => kind === "dice" || kind === "pool" || kind === "card")
    .slice(0, MOST.happenings);
  if (told.length === 0) happenings.push(...rolls.map((event) => `${sayEvent(event)}.`));
  const rows = events
    .slice(0, MOST.rolls)
    .map((event) => [
      event.file === file ? `line ${event.line}` : `${baseName(event.file)}:${event.line}`,
      sayEvent(event),
    ]);
  if (events.length > MOST.rolls) rows.push(["", `and ${grouped(events.length - MOST.rolls)} more`]);
  const states = sayStates(life).join("; ");
  return [
    `<li><p><b>${life.life > 0 ? sayHeading(life) : "At the start"}.</b> `,
    `${escapeHtml(happenings.join(" "))}${told.length > MOST.happenings ? " …" : ""}</p>`,
    states &&
      `<p class="note">${escapeHtml(states.length > MOST.states ? `${states.slice(0, MOST.states)}…` : states)}</p>`,
    life.life > 0 && rows.length > 0
      ? `<details><summary>Roll by roll</summary>${tableAsHtml({ head: ["Where", "What happens"], rows, right: [] })}</details>`
      : "",
    "</li>",
  ].join("");
}

export function storyAsHtml(story: Story, file: string): string {
  const lives = story.lives.filter((life) => life.life > 0 || sayStates(life).length > 0);
  return `<ol class="story">${lives.map((life) => lifeAsHtml(life, file)).join("\n")}</ol><p>${escapeHtml(sayEnding(story))}</p>`;
}
