import type { Place } from "../language/diagnostic.js";
import { escapeHtml, escapeMarkdown, printable } from "../text/escape.js";
import {
  driftLines,
  headlineMoves,
  moreMoves,
  renamings,
  sayClaims,
  sayMove,
  sayRemedy,
  saySaved,
  unmet,
  whenOf,
  type WordedCheck,
} from "./checks.js";
import { tableAsMarkdown } from "./table.js";

// The results of `check` for CI: Markdown, JUnit XML and GitHub's annotations.

/** Markdown for a pull request or a job summary. */
export function checksSummary(results: WordedCheck[]): string {
  const one = (result: WordedCheck) => {
    const { drift } = result;
    const claims = unmet(result).map(({ claim, place, message, hint }) => [
      place.line,
      claim,
      `${message} ${hint ?? ""}`.trim(),
    ]);
    const moves = (drift ? headlineMoves(drift) : []).map((move) => [move.words, whenOf(move), move.method]);
    return [
      `### ${result.passed ? "✅" : "❌"} ${escapeMarkdown(result.system)}`,
      escapeMarkdown(`${sayClaims(result)} ${saySaved(result)}`),
      claims.length > 0 && tableAsMarkdown({ head: ["Line", "Claim", "Found"], rows: claims }),
      ...(drift ? renamings(drift).map(escapeMarkdown) : []),
      moves.length > 0 && tableAsMarkdown({ head: ["What moved", "When", "Method"], rows: moves }),
      drift && driftLines(drift).length > 0 && [...moreMoves(drift), sayRemedy(result)].join(" "),
    ];
  };
  return `${[`## House rules: ${results.every(({ passed }) => passed) ? "all checks passed" : "some checks failed"}`, ...results.flatMap(one)].filter(Boolean).join("\n\n")}\n`;
}

export const errorSummary = ({ message }: Error): string =>
  `## House rules: the checks could not be run\n\n<pre>${escapeHtml(message).replaceAll("\n\n", "\n")}</pre>\n`;

const attributes = (values: Record<string, string | number>) =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeHtml(printable(String(value)))}"`)
    .join("");

const junitFile = (counts: Record<string, number>, suites: string) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name: "bardo", ...counts })}>\n${suites}</testsuites>\n`;

export function errorAsJunit({ message }: Error): string {
  const counts = { tests: 1, failures: 0, errors: 1 };
  const error = `<error${attributes({ message: message.split("\n")[0]! })}>${escapeHtml(message)}</error>`;
  const testcase = `    <testcase${attributes({ classname: "bardo", name: "the checks can be run" })}>${error}</testcase>\n`;
  return junitFile(counts, `  <testsuite${attributes({ name: "bardo", ...counts })}>\n${testcase}  </testsuite>\n`);
}

export function checksAsJunit(results: WordedCheck[]): string {
  const suites = results.map((result) => {
    const { system, claims, drift } = result;
    const cases = claims.map(({ claim, place, verdict, message, hint }) => ({
      name: claim,
      where: { file: place.file, line: place.line },
      type: verdict,
      lines: verdict === "holds" ? [] : [message, ...(hint ? [hint] : [])],
    }));
    if (drift)
      cases.push({
        name: "saved odds",
        where: { file: result.savedFile, line: 1 },
        type: "fails",
        lines: driftLines(drift),
      });
    const lines = cases.map(({ name, where, type, lines: found }) => {
      const failure =
        found.length > 0
          ? `<failure${attributes({ type, message: found[0]! })}>${escapeHtml(found.join("\n"))}</failure>`
          : "";
      return `    <testcase${attributes({ classname: system, name, ...where })}>${failure}</testcase>\n`;
    });
    const counts = { tests: cases.length, failures: cases.filter((one) => one.lines.length > 0).length, errors: 0 };
    return {
      counts,
      text: `  <testsuite${attributes({ name: system, ...counts })}>\n${lines.join("")}  </testsuite>\n`,
    };
  });
  const total = (key: "tests" | "failures") => suites.reduce((sum, { counts }) => sum + counts[key], 0);
  return junitFile({ tests: total("tests"), failures: total("failures") }, suites.map(({ text }) => text).join(""));
}

/** A GitHub Actions workflow command, escaped as its toolkit does. */
export function annotation(
  level: "error" | "notice",
  title: string,
  message: string,
  place?: Pick<Place, "file" | "line"> & Partial<Place>,
): string {
  const escape = (text: string, unsafe: RegExp) => printable(text).replace(unsafe, encodeURIComponent);
  const properties = { ...(place && { file: place.file, line: place.line, col: place.column ?? 1 }), title };
  return `::${level} ${Object.entries(properties)
    .map(([name, value]) => `${name}=${escape(String(value), /[%:,]/g)}`)
    .join(",")}::${escape(message, /%/g)}`;
}

type Annotation = Parameters<typeof annotation>;

/** GitHub shows only the first ten errors of a step, so broken claims come first. `placeOf` finds where a system declares a name. */
export function checkAnnotations(
  results: WordedCheck[],
  placeOf: (system: number, name: string) => Place | undefined,
): Annotation[] {
  const claims = results
    .flatMap(unmet)
    .toSorted((a, b) => Number(b.verdict === "fails") - Number(a.verdict === "fails"))
    .map(({ claim, message, hint, place }): Annotation => ["error", claim, `${message} ${hint ?? ""}`.trim(), place]);
  const moves = results.flatMap(({ drift, savedFile }, system): Annotation[] => {
    if (!drift) return [];
    const top = { file: savedFile, line: 1 };
    return [
      ...renamings(drift).map((line): Annotation => ["error", "The saved odds are out of date", line, top]),
      ...headlineMoves(drift).map((move): Annotation => [
        "error",
        "The odds moved",
        sayMove(move),
        placeOf(system, move.name) ?? top,
      ]),
    ];
  });
  return [...claims, ...moves];
}
