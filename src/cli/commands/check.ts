import { resolve } from "node:path";
import type { Command } from "commander";
import { check } from "../../index.js";
import { refuse } from "../../language/diagnostic.js";
import { keyOf } from "../../language/words.js";
import { load } from "../../node/load.js";
import { checkDestinations, type Destination, isWritable, writeFiles } from "../../node/write.js";
import { annotate } from "../actions.js";
import { type Common, DICE, example, PRINTING, SYSTEM_HELP, withOptions } from "../options.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";

type Options = Common & { update?: boolean; junit?: string; summary?: string };
type Report = "junit" | "summary";

function reportsIn({ junit, summary }: Options): (Destination & { report: Report })[] {
  for (const path of [junit, summary])
    if (path?.toLowerCase().endsWith(".odds.json"))
      refuse(`${path} is the name of saved odds.`, undefined, "Give the report a name of its own.");
  const { GITHUB_STEP_SUMMARY: jobSummary } = process.env;
  // A job's summary belongs to the whole step, so it is added to.
  const isShared = summary && jobSummary && resolve(summary) === resolve(jobSummary);
  return [
    ...(junit ? [{ report: "junit", path: junit, kind: "markup" } as const] : []),
    ...(summary ? [{ report: "summary", path: summary, kind: isShared ? "log" : "markup" } as const] : []),
  ];
}

async function runCheck(names: string[], options: Options): Promise<void> {
  const say = { ...(await import("../../output/checks.js")), ...(await import("../../output/ci.js")) };
  const reports = reportsIn(options);
  const writable = reports.filter((one) => isWritable(one, options));
  const writeReports = (texts: Record<Report, string>) =>
    writeFiles(
      writable.map((one) => ({ ...one, content: texts[one.report] })),
      options,
    );
  const judge = async () => {
    checkDestinations(reports, options);
    const systems = names.map((name) => load(name));
    return { systems, results: await withProgress(options, (all) => check(systems, all)) };
  };
  // An earlier run's reports must not go on saying that all is well.
  const { systems, results } = await judge().catch(async (error: Error) => {
    await writeReports({ junit: say.errorAsJunit(error), summary: say.errorSummary(error) });
    throw error;
  });

  if (results.some(({ passed }) => !passed)) process.exitCode = 1;
  const placeOf = (index: number, name: string) => systems[index]!.rules.names.get(keyOf(name))?.name.place;
  try {
    await print(
      { json: results, text: () => say.checksAsText(results), table: () => say.checksTable(results) },
      options,
    );
    await annotate(say.checkAnnotations(results, placeOf), options);
  } finally {
    await writeReports({ junit: say.checksAsJunit(results), summary: say.checksSummary(results) });
  }
}

export function addCheck(program: Command): void {
  withOptions(program.command("check"), ...DICE, "method", "maxLives", "force", ...PRINTING)
    .description("judge the expect lines, and compare with the saved odds")
    .argument("<system...>", SYSTEM_HELP)
    .option("--update", "save today's odds in NAME.odds.json, beside the rules")
    .option("--junit <file>", "also write JUnit XML")
    .option("--summary <file>", "also write Markdown, for a pull request or a job summary")
    .addHelpText(
      "after",
      example("bardo check house.rules --update", 'bardo check house.rules --summary "$GITHUB_STEP_SUMMARY"'),
    )
    .action(runCheck);
}
