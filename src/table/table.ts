import { checkOptions } from "../answer/options.js";
import { refuse } from "../language/diagnostic.js";
import type { System } from "../system/system.js";
import { collapsedTables, type CollapseOptions } from "./collapse.js";
import { printedTables, type PrintOptions, tableNamed } from "./own-tables.js";
import type { PrintedTable } from "./printed.js";

export type TableOptions = Omit<PrintOptions, "lives"> & Partial<CollapseOptions>;

/** What `bardo table` prints. */
export async function tablesOf(system: System, options: TableOptions): Promise<PrintedTable[]> {
  const { collapse, name, lives, die, keepRare } = options;
  checkOptions({ ...options, lives: lives === "ever" ? undefined : lives });
  if (collapse) {
    const tables = await collapsedTables(system, { ...options, collapse });
    return name === undefined ? tables : [tableNamed(tables, name)];
  }
  if (die !== undefined || keepRare || lives === "ever")
    refuse("`--die`, `--keep-rare` and `--lives ever` go with `--collapse`.");
  const tables = await printedTables(system, { ...options, lives });
  return tables.length > 0
    ? tables
    : refuse("These rules use no `table` and no `on`.", undefined, "`--collapse` turns a whole process into one roll.");
}
