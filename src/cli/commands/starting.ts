import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { bundledNames, extendingRules, importTable, load, starterRules, type System } from "../../index.js";
import { printable, refuse } from "../../language/diagnostic.js";
import { readStandardInput, readText } from "../../node/files.js";
import { followLinks } from "../../node/load.js";
import { checkDestinations, writeFiles } from "../../node/write.js";
import { example, SYSTEM_HELP } from "../options.js";
import { note, printText } from "../print.js";

const FORCE = "overwrite the file if it exists";

const typed = (path: string) => (/^[\p{L}\p{N}_./\\:-]+$/u.test(path) ? path : `"${path}"`);

/** Rules are found by that ending, and it keeps `--force` from landing on the table itself. */
function rulesPath(path: string): string {
  if (/\.rules$/i.test(path)) return path;
  if (/\.[a-z]+$|[\\/.]$|^$/i.test(path)) refuse(`The name of a rules file ends in .rules, and \`${path}\` does not.`);
  return `${path}.rules`;
}

export function addImport(program: Command): void {
  program
    .command("import")
    .description("turn a roll table into rules")
    .argument("[file]", "pasted text, Markdown, CSV, TSV or Foundry VTT's JSON; - or nothing for standard input")
    .option("--roll <dice>", "the roll, in place of the one that the table names or suggests")
    .option("--tunable", "make the bounds between rows settings, for tune and sweep")
    .option("--out <file.rules>", "where to write the rules (default: standard output)")
    .option("--force", FORCE)
    .addHelpText("after", example("bardo import wounds.csv --tunable --out wounds.rules"))
    .action(
      async (
        path: string | undefined,
        options: { roll?: string; tunable?: boolean; out?: string; force?: boolean },
      ) => {
        const from = path ?? "-";
        const out = options.out === undefined || options.out === "-" ? undefined : rulesPath(options.out);
        if (out) checkDestinations([{ path: out, kind: "new" }], options);
        if (from === "-" && process.stdin.isTTY)
          note("Paste the table, then press Ctrl-D (Ctrl-Z and Enter on Windows).");
        const file = from === "-" ? "Pasted table" : from;
        const text = from === "-" ? await readStandardInput() : readText(from);
        const { rules, notes, rows, roll } = await importTable(text, { ...options, file });
        if (out) await writeFiles([{ path: out, kind: "new", content: rules }], options);
        else printText(rules);
        for (const remark of notes) note(printable(`note: ${remark}`));
        if (out) note(printable(`Wrote ${out}: ${rows.length} rows on ${roll}. Next: bardo odds ${typed(out)}`));
      },
    );
}

/** How a file at `path` names `system` in its `extends`. Forward slashes work on every platform. */
function baseName(system: System, path: string): string {
  const { sources } = system.rules;
  if (sources.some(({ file }) => resolve(followLinks(file)) === resolve(followLinks(path))))
    refuse(`${path} cannot extend itself.`, undefined, "Choose another name for the new file.");
  const { file } = sources[0]!;
  if (bundledNames().includes(file)) return file;
  const way = relative(followLinks(dirname(followLinks(path))), followLinks(file));
  // On another Windows drive there is no relative way.
  return (isAbsolute(way) || way.startsWith(`..${sep}`) ? way : `./${way}`).replaceAll(sep, "/");
}

export function addNew(program: Command): void {
  program
    .command("new")
    .description("write a commented starting file")
    .argument("<file.rules>", "the file to write")
    .option("--from <system>", `extend ${SYSTEM_HELP}`)
    .option("--force", FORCE)
    .addHelpText("after", example("bardo new house.rules --from vats@softball"))
    .action(async (name: string, { from, force }: { from?: string; force?: boolean }) => {
      const path = rulesPath(name);
      const title = printable(basename(path).slice(0, -".rules".length));
      const base = from === undefined ? undefined : load(from);
      const content = base ? extendingRules(title, baseName(base, path), base) : starterRules(title);
      await writeFiles([{ path, kind: "new", content }], { force });
      note(printable(`Wrote ${path}. Next: bardo odds ${typed(path)}`));
    });
}
