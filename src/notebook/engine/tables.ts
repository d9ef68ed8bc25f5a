import { findTables } from "../../import/import-table.js";
import { hasRowsInHtml, isPartOfRules, looksLikeTable } from "../../import/recognise.js";
import { Problems } from "../../language/diagnostic.js";
import type { Job } from "./jobs.js";
import type { Reader } from "./scenario.js";

const succeeds = (work: () => unknown) => new Problems().attempt(work) !== undefined;

/** A browser's HTML keeps the cells and the numbers of lists, which its plain text may lose. */
export function tableInPaste({ scenario, text, html }: Job<"paste">, reader: Reader): string | undefined {
  if (isPartOfRules(text) || succeeds(() => reader.systemOf({ ...scenario, settings: [] }))) return undefined;
  if (hasRowsInHtml(html) && succeeds(() => findTables(html))) return html;
  const isNumbered = /\d/.test(text) && succeeds(() => findTables(text));
  return isNumbered || looksLikeTable(text) ? text : undefined;
}
