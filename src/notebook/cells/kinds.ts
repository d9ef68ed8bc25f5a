import type { Outline } from "../../system/outline.js";
import type { Cell, Part } from "../notebook.js";
import { claimFor, formFor, questionFrom } from "./phrase.js";

/** Each part's heading, and what it says when the rules give it nothing to show. */
export const PART_WORDS: Record<Part, [heading: string, ifEmpty: string]> = {
  fates: ["Survival and fates", "These rules have no `fate`, so every soul lives on."],
  endings: ["The long run", "These rules have no `fate`, so no soul ever ends."],
  states: ["How souls change", "These rules have no `state`."],
  marks: ["Marks", "These rules have no `mark`."],
  records: ["Records", "These rules have no `record`."],
  settings: ["What each setting does", "No `param` has an `in` list of values to try."],
  variants: ["What each variant does", "These rules have no `variant`."],
  glance: ["Every number at a glance", ""],
};

export const KIND_WORDS = {
  question: "Question",
  sweep: "Sweep",
  tune: "Goal",
  story: "Story",
  play: "Best play",
  table: "Table",
  dice: "Dice",
  note: "Note",
};
export type Kind = keyof typeof KIND_WORDS;

export const headingOf = (cell: Cell): string =>
  cell.kind === "report" ? PART_WORDS[cell.part][0] : KIND_WORDS[cell.kind];

/** A new cell, which already asks something that makes sense for these rules. */
export function newCell(kind: Kind, id: number, lives: number, outline: Outline | undefined): Cell {
  const question = outline ? questionFrom(formFor(outline, lives), outline) : "chance(alive)";
  const over = (outline?.settings ?? [])
    .filter(({ offers }) => offers.length > 1)
    .slice(0, 1)
    .map(({ name }) => ({ name, values: "" }));
  const cells: Record<Kind, Cell> = {
    question: { id, kind: "question", question, byLife: false },
    sweep: { id, kind: "sweep", question, over },
    tune: { id, kind: "tune", goals: [`${question} is ${claimFor(question)}`], over },
    story: { id, kind: "story", until: "", seed: 1 },
    play: { id, kind: "play", aim: `${outline?.fates.length ? "lowest" : "highest"} ${question}` },
    table: { id, kind: "table", name: "", collapse: false, question: "", die: "d100", keepRare: false },
    dice: { id, kind: "dice", rolls: "3d6; 4d6kh3", side: "exactly" },
    note: { id, kind: "note", text: "" },
  };
  return cells[kind];
}
