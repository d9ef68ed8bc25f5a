import { onFile } from "../node/files.js";
import { writeStandard } from "../node/write.js";
import { type Table, tableAsHtml, tableAsMarkdown, tableAsText } from "../output/table.js";
import type { Common, Format } from "./options.js";

export type Printing = Pick<Common, "json" | "format">;

/** One result, in each shape that a format may need. Only the one asked for is made. */
export interface Printable {
  json: unknown;
  table: () => Table;
  /** For a terminal, if the table is not enough. */
  text?: () => string;
  /** For a spreadsheet, if the table rounds. */
  data?: () => Table;
}

export const formatOf = ({ json, format = "table" }: Printing): Format => (json ? "json" : format);
export const isUnderActions = (): boolean => process.env.GITHUB_ACTIONS === "true";

/** The GitHub Actions runner takes `##[` anywhere, and `::` at the start of a line, for a command. */
export const asLogText = (text: string) =>
  isUnderActions() ? text.replace(/(?<=##)(?=\[)|(?<=^\s*:)(?=:)/gm, "\u200b") : text;

async function render({ json, table, text, data }: Printable, options: Printing): Promise<string> {
  switch (formatOf(options)) {
    case "json":
      return JSON.stringify(json, null, 2);
    case "csv":
      return (await import("../output/csv.js")).tableAsCsv((data ?? table)());
    case "markdown":
      return tableAsMarkdown(table());
    case "html":
      return tableAsHtml(table());
    case "table":
      return asLogText(text?.() ?? tableAsText(table()));
  }
}

/** Results go to standard output. */
export const printText = (text: string): void => onFile("write", "the result", () => writeStandard(1, text));

export async function print(result: Printable, options: Printing): Promise<void> {
  printText(`${await render(result, options)}\n`);
}

/** Notes go to standard error, so that results can be piped. */
export function note(text: string): void {
  process.stderr.write(`${asLogText(text)}\n`);
}
