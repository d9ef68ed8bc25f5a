import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { bundledNames, extendingRules, load, starterRules, type System } from "../../index.js";
import { refuse } from "../../language/diagnostic.js";
import { followLinks } from "../../node/load.js";
import { writeFiles } from "../../node/write.js";
import { printable } from "../../text/escape.js";
import { example, SYSTEM_HELP } from "../options.js";
import { OVERWRITE, rulesPath, typedPath } from "../paths.js";
import { note } from "../print.js";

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
    .option("--force", OVERWRITE)
    .addHelpText("after", example("bardo new house.rules --from vats@softball"))
    .action(async (name: string, { from, force }: { from?: string; force?: boolean }) => {
      const path = rulesPath(name);
      const title = printable(basename(path).slice(0, -".rules".length));
      const base = from === undefined ? undefined : load(from);
      const content = base ? extendingRules(title, baseName(base, path), base) : starterRules(title);
      await writeFiles([{ path, kind: "new", content }], { force });
      note(printable(`Wrote ${path}. Next: bardo odds ${typedPath(path)}`));
    });
}
