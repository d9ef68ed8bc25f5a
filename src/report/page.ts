import type { AskOptions } from "../answer/options.js";
import type { Story } from "../answer/story.js";
import type { Figure } from "../figures/figure.js";
import type { Source } from "../language/syntax.js";
import type { Table } from "../output/table.js";
import type { System } from "../system/system.js";

/** A page as plain data. All its text is shown as it is, never read as markup. */
export interface Page {
  /** Its file's name, without `.html`. */
  name: string;
  title: string;
  /** What it is about, under the title and in the index. */
  summary: string;
  opening: Block[];
  /** Its most telling figure, which an index may open with. */
  lead?: Figure | undefined;
  /** Those with no blocks are left out. */
  sections: Section[];
  /** How its numbers were found. */
  footnote?: string | undefined;
  /** The rules behind it, each of which gets a link to the live notebook. */
  notebook?:
    ({ systems: System[]; lives?: number | undefined } & Pick<AskOptions, "seed" | "souls" | "method">) | undefined;
}

export interface Section {
  heading: string;
  blocks: Block[];
}

/** A headline number, and the sentence that says what it is. */
export interface Fact {
  number: string;
  text: string;
}

/** Text is a paragraph, and a list of figures is drawn small, side by side. */
export type Block =
  | string
  | Figure
  | Figure[]
  | { facts: Fact[] }
  | { flag: string; text: string | string[]; isPlain?: boolean }
  | { table: Table; caption: string; note?: string }
  | { story: Story; file: string }
  | { source: Source }
  | { links: { href: string; title: string; text: string }[] };
