import type { Story, StoryLife } from "../answer/story.js";
import { linesOf } from "../language/outline.js";
import type { Source } from "../language/syntax.js";
import { sayEnding, sayHeading, storyTerms } from "../output/story.js";
import { tableAsHtml } from "../output/table.js";
import { isTold, tellEvent, tellStates } from "../output/told-story.js";
import { escapeHtml } from "../text/escape.js";
import { grouped } from "../text/numbers.js";
import { capital } from "../text/words.js";

// The rules and a soul's story, as HTML.

const MOST = { lines: 1_200, characters: 60_000, rolls: 60, happenings: 14, states: 400 };

/** Folders are left out, since a page is for publishing. */
export const baseName = (file: string): string => file.replace(/^.*[\\/]/, "");

const isAssumed = (line: string) => /^(?:param|assume)\s/i.test(line);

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
    ? "<p>Shaded lines are the settings and the assumptions, as the file has them.</p>"
    : "";
  return `${key}<pre class="rules">${lines.join("")}</pre>${rest > 0 ? `<p class="note">The other ${grouped(rest)} lines are left out.</p>` : ""}`;
}

function lifeAsHtml(life: StoryLife, story: Story, file: string): string {
  const { events } = life;
  const told = events.filter(isTold);
  const rolls = events.filter(({ kind }) => kind === "dice" || kind === "pool" || kind === "card");
  const happenings = (told.length > 0 ? told : rolls)
    .slice(0, MOST.happenings)
    .map((event) => `${(event.seat ? capital : String)(tellEvent(event, story))}.`);
  const rows = events
    .slice(0, MOST.rolls)
    .map((event) => [
      event.file === file ? `line ${event.line}` : `${baseName(event.file)}:${event.line}`,
      tellEvent(event, story),
    ]);
  if (events.length > MOST.rolls) rows.push(["", `and ${grouped(events.length - MOST.rolls)} more`]);
  const states = tellStates(life, story).join("; ");
  return [
    `<li><p><b>${life.life > 0 ? escapeHtml(sayHeading(life, storyTerms(story))) : "At the start"}.</b> `,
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
  const lives = story.lives.filter((life) => life.life > 0 || tellStates(life, story).length > 0);
  return `<ol class="story">${lives.map((life) => lifeAsHtml(life, story, file)).join("\n")}</ol><p>${escapeHtml(sayEnding(story))}</p>`;
}
