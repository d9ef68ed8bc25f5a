import type { Command } from "commander";
import { load, writeNotebook } from "../../index.js";
import { printable } from "../../text/escape.js";
import { type Common, example, livesOption, SYSTEM_HELP, withOptions } from "../options.js";
import { note } from "../print.js";

/** From here, every fate of the bushes is likely enough to see. */
const FIRST_LEVEL = 8;

export function addNotebook(program: Command): void {
  const command = program.command("notebook").addOption(livesOption("lives to follow (default 10)"));
  withOptions(command, "set", "play", "souls", "seed", "method", "force")
    .description("write the live notebook: one page, in which the odds move as you type")
    .argument("[system]", `${SYSTEM_HELP} (default: bushes, from level ${FIRST_LEVEL})`)
    .option("--out <file.html>", "where to write it", "notebook.html")
    .addHelpText("after", example("bardo notebook house.rules --out house.html"))
    .action(async (name: string | undefined, options: Common & { out: string }) => {
      const isBare = name === undefined && !options.set?.length;
      await writeNotebook(
        name ?? load("bushes", { set: isBare ? { start_level: FIRST_LEVEL } : {} }),
        options.out,
        options,
      );
      note(printable(`Wrote ${options.out}. Open it in a browser; it needs no network.`));
    });
}
