import type { Command } from "commander";
import { load } from "../../node/load.js";
import { showProgram } from "../../play/played.js";
import { type Common, example, livesOption, SYSTEM_HELP, withOptions } from "../options.js";
import { printText } from "../print.js";

export function addProgram(program: Command): void {
  withOptions(
    program.command("program").addOption(livesOption("the lives that ranges are worked out for (default 10)")),
    "set",
    "play",
  )
    .description("print the intermediate form that every engine runs")
    .argument("<system>", SYSTEM_HELP)
    .addHelpText("after", example("bardo program bushes"))
    .action((name: string, options: Common) => printText(`${showProgram(load(name, options), options.lives)}\n`));
}
