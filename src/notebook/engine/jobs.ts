import type { Answer } from "../../answer/answer.js";
import type { JobBundle, JobResult } from "../../answer/jobs.js";
import type { Story } from "../../answer/story.js";
import type { Figure } from "../../figures/figure.js";
import type { FoundTable } from "../../import/find-tables.js";
import type { Imported, ImportOptions } from "../../import/import-table.js";
import type { Diagnostic } from "../../language/diagnostic.js";
import type { WordedPlay } from "../../output/play.js";
import type { PrintedTable } from "../../table/printed.js";
import type { RollJob } from "../../simulate/plan.js";
import type { Rolled } from "../../simulate/roll-blocks.js";
import type { Outline } from "../../system/outline.js";
import type { Tuning } from "../../tune/tune.js";
import type { Cell, Notebook, Scenario } from "../notebook.js";

// What the page and its workers say to each other.

export type Dice = Pick<Notebook, "lives" | "souls" | "seed" | "method">;

export interface RulesInfo {
  /** Under the variants, but with no single setting changed. */
  outline: Outline;
  /** Each setting's value in its own `param` line, and that line if it is in the notebook's own rules. */
  declared: { name: string; value: string; line: number | undefined }[];
  /** Every name, for completion. */
  names: { name: string; kind: string; label: string | undefined }[];
}

/** A number worth showing large. */
export interface Tile {
  label: string;
  answer: Answer;
  color?: number;
}

/** What a cell shows. */
export interface Shown {
  figures: Figure[];
  tiles?: Tile[];
  /** Shown as a table. */
  rows?: Tile[];
  tuning?: Tuning;
  story?: Story;
  /** `adopted` is the rules with the rules of thumb in place, if all that changes is in the notebook's own. */
  play?: WordedPlay & { adopted: string | undefined };
  tables?: PrintedTable[];
  remarks?: string[];
  /** More figures are on their way. */
  isPartial?: boolean;
}

/** The chance of reaching a row or an `end`. */
export interface Reached {
  line: number;
  text: string;
  answer: Answer;
}

export interface Problem extends Diagnostic {
  severity: "error" | "warning" | "info";
  details?: string[];
}

/** Each kind of job: what it is given, and what it gives. */
interface Kinds {
  check: [{ scenario: Scenario }, RulesInfo];
  cell: [{ scenario: Scenario; dice: Dice; cell: Exclude<Cell, { kind: "note" }> }, Shown];
  reach: [{ scenario: Scenario; dice: Dice }, Reached[]];
  lint: [{ scenario: Scenario; everyCase: boolean }, Problem[]];
  /** Which form of a paste holds a roll table, if either does and the rules are not whole with it. */
  paste: [{ scenario: Scenario; text: string; html: string }, { table: string | undefined }];
  find: [{ text: string; options: ImportOptions }, FoundTable[]];
  markdown: [{ text: string }, string];
  import: [{ text: string; options: ImportOptions }, Imported];
  roll: [{ job: RollJob }, Rolled];
  jobs: [{ job: JobBundle }, JobResult[]];
}

export type JobKind = keyof Kinds;
export type Job<Kind extends JobKind = JobKind> = { [One in Kind]: { kind: One } & Kinds[One][0] }[Kind];
export type ResultOf<Kind extends JobKind> = Kinds[Kind][1];

export interface Failure {
  diagnostics: Diagnostic[];
  /** The rules or settings could not be read at all, so every job fails alike. */
  isInRules?: boolean;
  /** The rules can be read, but not the value that was given to this setting. */
  setting?: string | undefined;
}

/** A job reports any number of times, and ends with a failure or with `isDone`. */
export interface Report<Value = unknown> {
  value?: Value;
  /** From 0 to 1. */
  progress?: number;
  failure?: Failure;
  isDone?: boolean;
}

/** The page starts and stops jobs; a worker may ask it for other workers' help with one. */
export type Message =
  | { type: "start"; id: number; job: Job; threads: number }
  | { type: "help"; id: number; job: Job; parent: number }
  | { type: "stop"; id: number }
  | { type: "report"; id: number; report: Report };
