import { runJobsHere } from "../../answer/jobs.js";
import { textAt } from "../../language/diagnostic.js";
import { namedOf } from "../../language/syntax.js";
import { lint } from "../../lint/lint.js";
import { findingDetails, wordLint } from "../../output/lint.js";
import { rollBlocks } from "../../simulate/roll-blocks.js";
import { outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { showCell } from "./cells.js";
import type { Job, JobKind, Problem, ResultOf, RulesInfo } from "./jobs.js";
import { reach } from "./reach.js";
import type { Reader } from "./scenario.js";
import type { JobContext } from "./sharpen.js";

function check(system: System): RulesInfo {
  const { rules } = system;
  return {
    outline: outlineOf(system),
    declared: namedOf(rules, "setting").map(({ name, value }) => ({
      name: name.text,
      value: textAt(value.place),
      line: value.place.file === rules.sources[0]!.file ? value.place.line : undefined,
    })),
    names: [
      ...[...rules.names.values()].map(({ name, kind, label }) => ({ name: name.text, kind, label })),
      ...[...rules.variants.values()].map(({ name, title }) => ({ name: name.text, kind: "variant", label: title })),
    ],
  };
}

async function problemsIn(system: System, everyCase: boolean, { options }: JobContext<never>): Promise<Problem[]> {
  const found = wordLint(await lint(system, { ...options, everyCase }));
  return found.findings.map((finding) => ({
    message: finding.message,
    place: finding.place,
    hint: finding.hint,
    table: finding.table,
    severity: finding.severity === "remark" ? "info" : finding.cases.includes("") ? "error" : "warning",
    details: findingDetails(finding, found),
  }));
}

export async function perform(job: Job, reader: Reader, context: JobContext<unknown>): Promise<ResultOf<JobKind>> {
  switch (job.kind) {
    case "check":
      return check(reader.systemOf(job.scenario));
    case "cell":
      return showCell(reader, job, context);
    case "reach":
      return reach(reader.systemOf(job.scenario), job.dice, context);
    case "lint":
      return problemsIn(reader.systemOf(job.scenario), job.everyCase, context);
    // These are loaded late, so that a worker starts sooner.
    case "paste":
      return { table: (await import("./tables.js")).tableInPaste(job, reader) };
    case "find":
      return (await import("../../import/import-table.js")).findTables(job.text, job.options);
    case "markdown":
      return (await import("./markdown.js")).markdownAsHtml(job.text);
    case "import":
      return (await import("../../import/import-table.js")).importTable(job.text, job.options);
    case "roll":
      return rollBlocks(job.job);
    case "jobs":
      return runJobsHere(job.job);
  }
}
