import type { Span } from "../import/table.js";

/** A roll table as a rulebook prints it. */
export interface PrintedTable {
  /** The `table`, or else the `def` that holds the `on`, or `rebirth`; with `-2` and so on for a later one. */
  name: string;
  title: string;
  /** Dice of the rules language; or, if it depends on play, what is looked up. Two rolls have ` by ` between them. */
  roll: string;
  /** Whether `roll` is dice alone. */
  isDice: boolean;
  rows: PrintedRow[];
  /** For a two-way table of dice: its cells, each the index of a row. */
  grid?: { rolls: [string, string]; down: string[]; across: string[]; cells: number[][] };
  /** For `collapse`: the outcomes that have no face. */
  tooRare?: { label: string; trueChance: number }[];
  notes: string[];
}

export interface PrintedRow {
  /** "1-17". */
  range: string;
  label: string;
  /** The row in full, where a mark gives more than its label. */
  text?: string;
  /** That a roll on this table gives this row; `null` if that is not known. A row that is rolled again has 0. */
  chance: number | null;
  /** For `collapse`: what the chance would be without rounding. */
  trueChance?: number;
  /** It only says to roll again. */
  rollsAgain?: true;
  /** For one roll of dice alone: the totals that give it, as far as the dice reach. */
  totals?: Span[];
}
