import type { Command } from "commander";
import { importTable } from "../../index.js";
import { readStandardInput, readText } from "../../node/files.js";
import { checkDestinations, writeFiles } from "../../node/write.js";
import { printable } from "../../text/escape.js";
import { example } from "../options.js";
import { OVERWRITE, rulesPath, typedPath } from "../paths.js";
import { note, printText } from "../print.js";

export function addImport(program: Command): void {
  program
    .command("import")
    .description("turn a roll table into rules")
    .argument("[file]", "text, Markdown, HTML, CSV, TSV, or Foundry VTT's JSON or .db; - or nothing for standard input")
    .option("--table <which>", "one table of several, by its number or its heading")
    .option("--all", "take every table, each as a def")
    .option("--roll <dice>", "the roll, in place of the one that the table names or suggests")
    .option("--tunable", "make the bounds between rows settings, for tune and sweep")
    .option("--out <file.rules>", "where to write the rules (default: standard output)")
    .option("--force", OVERWRITE)
    .addHelpText("after", example("bardo import wounds.csv --tunable --out wounds.rules"))
    .action(
      async (
        path: string | undefined,
        options: { table?: string; all?: boolean; roll?: string; tunable?: boolean; out?: string; force?: boolean },
      ) => {
        const from = path ?? "-";
        const out = options.out === undefined || options.out === "-" ? undefined : rulesPath(options.out);
        if (out) checkDestinations([{ path: out, kind: "new" }], options);
        if (from === "-" && process.stdin.isTTY)
          note("Paste the table, then press Ctrl-D (Ctrl-Z and Enter on Windows).");
        const file = from === "-" ? "Pasted table" : from;
        const text = from === "-" ? await readStandardInput() : readText(from);
        const { rules, notes, rows, roll, defs } = await importTable(text, { ...options, file });
        if (out) await writeFiles([{ path: out, kind: "new", content: rules }], options);
        else printText(rules);
        for (const remark of notes) note(printable(`note: ${remark}`));
        const where = defs.length > 1 ? `in ${defs.length} tables` : `on ${roll}`;
        if (out) note(printable(`Wrote ${out}: ${rows.length} rows ${where}. Next: bardo odds ${typedPath(out)}`));
      },
    );
}
