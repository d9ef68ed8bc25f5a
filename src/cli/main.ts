#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { diceCommand, hintForAnyDice, isDiceExpression } from "../language/anydice.js";
import { BardoError, refuse } from "../language/diagnostic.js";
import { annotate } from "./actions.js";
import { addAsk } from "./commands/ask.js";
import { addChart } from "./commands/chart.js";
import { addCheck } from "./commands/check.js";
import { addCompare } from "./commands/compare.js";
import { addDice, expressionsIn } from "./commands/dice.js";
import { addImport } from "./commands/import.js";
import { addLint } from "./commands/lint.js";
import { addNew } from "./commands/new.js";
import { addNotebook } from "./commands/notebook.js";
import { addOdds } from "./commands/odds.js";
import { addPlay } from "./commands/play.js";
import { addProgram } from "./commands/program.js";
import { addReport } from "./commands/report.js";
import { addSimulate } from "./commands/simulate.js";
import { addSweep } from "./commands/sweep.js";
import { addTable } from "./commands/table.js";
import { addTrace } from "./commands/trace.js";
import { addTune } from "./commands/tune.js";
import { example } from "./options.js";
import { note, printText } from "./print.js";

const BAD_INPUT = 2;
/** Something outside the input went wrong: a thread died, or memory ran out. */
const BROKE = 3;

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
const program = new Command("bardo")
  .description("The odds of death and rebirth in tabletop games.")
  .version(version)
  .exitOverride()
  .configureOutput({ writeOut: printText })
  .addHelpText("after", example('bardo ask bushes "chance(zombie) ever with start_level = 3"'));
for (const add of [
  addOdds,
  addAsk,
  addDice,
  addSimulate,
  addTrace,
  addPlay,
  addSweep,
  addTune,
  addCompare,
  addLint,
  addCheck,
  addReport,
  addChart,
  addTable,
  addImport,
  addNew,
  addNotebook,
  addProgram,
])
  add(program);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as `head`, is no failure, and any files are still to be written.
  if (error.code === "EPIPE") return;
  note(`error: Cannot write the result: ${error.message}.`);
  process.exit(BAD_INPUT);
});
process.stderr.on("error", () => undefined);

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  else if (error instanceof BardoError) {
    note(error.message);
    await annotate(
      error.diagnostics.map(({ message, hint = "", place }) => ["error", "bardo", `${message} ${hint}`.trim(), place]),
      { json: true },
    );
    process.exitCode = BAD_INPUT;
  } else {
    note(`error: Bardo had to stop, and gives no result: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = BROKE;
  }
}

/** People type dice, or paste AnyDice, where the command goes. */
function refuseBareDice([first, ...rest]: string[]): void {
  if (first === undefined || first.startsWith("-") || program.commands.some((command) => command.name() === first))
    return;
  const firstOption = rest.findIndex((word) => word.startsWith("--"));
  const words = [first, ...(firstOption < 0 ? rest : rest.slice(0, firstOption))];
  const expressions = expressionsIn(words);
  const hint =
    hintForAnyDice(words.join(" ")) ??
    (expressions.every(isDiceExpression) && `For the odds of a roll, type \`${diceCommand(expressions)}\`.`);
  if (hint) refuse(`There is no command called \`${first.slice(0, 60)}\`.`, undefined, hint);
}

async function main(): Promise<void> {
  refuseBareDice(process.argv.slice(2));
  await program.parseAsync();
}

main().catch(fail);
