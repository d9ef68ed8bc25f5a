import { type Command, Option } from "commander";
import { table } from "../../index.js";
import type { TableFormat } from "../../table/formats.js";
import type { TableOptions } from "../../table/table.js";
import { printable } from "../../text/escape.js";
import { ASKING, example, FORMATS, horizonOption, SYSTEM_HELP, type WithHorizon, withOptions } from "../options.js";
import { asLogText, note, printText } from "../print.js";
import { withProgress } from "../progress.js";

export function addTable(program: Command): void {
  const command = program
    .command("table")
    .addOption(horizonOption("with --collapse, the lives that one roll stands for (default 1)"));
  withOptions(command, ...ASKING, "json")
    .addOption(
      new Option("--format <format>", "how to print it; foundry is a RollTable for Foundry VTT").choices([
        ...FORMATS,
        "foundry",
      ]),
    )
    .description("print the rules' tables for play, or a whole process as one roll")
    .argument("<system>", SYSTEM_HELP)
    .argument("[name]", "one table: a `table`, a `def` with an `on` in it, or rebirth")
    .option("--collapse [question]", "one roll with the odds of the fates, or of a distribution")
    .option("--die <dice>", "with --collapse, what to roll (default d100)")
    .option("--keep-rare", "with --collapse, keep outcomes too rare for a face through a second roll")
    .addHelpText(
      "after",
      example("bardo table vats apply_row --format markdown", "bardo table bushes --collapse --lives 3 --die d20"),
    )
    .action(
      async (
        system: string,
        name: string | undefined,
        options: Omit<WithHorizon, "format"> & TableOptions & { format?: TableFormat },
      ) => {
        const { tablesAs, notesOn } = await import("../../table/formats.js");
        // A question may also follow the other options.
        const what = options.collapse === true && name?.includes("(") ? { collapse: name } : { name };
        const tables = await withProgress({ ...options, ...what }, (all) => table(system, all));
        const format = options.json ? "json" : (options.format ?? "table");
        const text = tablesAs(tables, format);
        printText(`${format === "table" ? asLogText(text) : text}\n`);
        if (format === "csv") for (const remark of tables.flatMap(notesOn)) note(printable(remark));
      },
    );
}
