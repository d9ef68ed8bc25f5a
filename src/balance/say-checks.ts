import { type Place, printable, showDiagnostic } from "../language/diagnostic.js";
import { escapeHtml, escapeMarkdown } from "../output/escape.js";
import { type Table, tableAsMarkdown } from "../output/table.js";
import type { Drift, SavedMove } from "./baseline.js";
import type { Checked } from "./check.js";
import { biggestFirst } from "./moves.js";
import { counting } from "./say.js";

// The results of `check`, for a terminal and for CI.

const MOST_MOVES = 25;

function sayRemedy({ changes }: Checked): string {
  if (changes.settings.length > 0) return "This is what `--set` changes: the saved odds are for the rules as written.";
  return `If this is meant, save the new odds with \`bardo check --update\`${changes.variants.length > 0 ? ", naming the file without `@`" : ""}.`;
}

const whenOf = ({ question, under }: SavedMove) =>
  [/after \d+$/.exec(question)?.[0], under && `with ${under}`].filter(Boolean).join(", ");
const sayMove = (move: SavedMove) => `${move.words} (${whenOf(move)})`;

/** The same figure often moves under many variants and horizons. Each is shown once: under the default rules if it can be, and as early. */
function headlineMoves({ moves }: Drift): SavedMove[] {
  const seen = new Set<string>();
  const livesOf = ({ question }: SavedMove) => Number(/\d+$/.exec(question)?.[0]);
  return moves
    .toSorted((a, b) => Number(a.under !== "") - Number(b.under !== "") || livesOf(a) - livesOf(b))
    .filter(({ kind, label }) => !seen.has(kind + label) && seen.add(kind + label))
    .toSorted(biggestFirst)
    .slice(0, MOST_MOVES);
}

function renamings({ added, removed }: Drift): string[] {
  const say = (verb: string, names: string[]) =>
    names.length > 0
      ? [`${verb}: ${names.slice(0, 12).join(", ")}${names.length > 12 ? `, and ${names.length - 12} more` : ""}.`]
      : [];
  return [...say("Added", added), ...say("Removed", removed)];
}

function moreMoves(drift: Drift): string[] {
  const more = drift.moves.length - headlineMoves(drift).length;
  return more > 0
    ? [`${counting(more, "more figure")} moved, at other horizons or under other variants and settings.`]
    : [];
}

const driftLines = (drift: Drift) => [...renamings(drift), ...headlineMoves(drift).map(sayMove), ...moreMoves(drift)];

function saySensitivity({ sensitivity: { exact, simulated } }: Drift): string {
  const parts = [
    ...(exact === undefined ? [] : ["1e-9 in an exact figure"]),
    ...(simulated === undefined
      ? []
      : [`${(Math.ceil(simulated * 1e4) / 100).toFixed(2)} percentage points of all souls in a simulated one`]),
  ];
  return parts.length > 0 ? `The smallest move that could be seen is ${parts.join(", and ")}.` : "";
}

function sayClaims({ claims, changes }: Checked): string {
  const count = (verdict: string) => claims.filter((claim) => claim.verdict === verdict).length;
  const rest = [
    count("fails") > 0 && `${count("fails")} failed`,
    count("undecided") > 0 && `${count("undecided")} undecided`,
  ].filter(Boolean);
  const rolled = claims.filter(({ answer }) => answer.method === "simulated").length;
  const method = rolled === 0 ? "all exact" : `${rolled} simulated`;
  const under = changes.variants.length > 0 ? `, with ${changes.variants.join(" and ")} applied to each` : "";
  return claims.length === 0
    ? "No expect lines."
    : `${[`${count("holds")} of ${counting(claims.length, "claim")} held`, ...rest].join(", ")} (${method})${under}.`;
}

function saySaved({ drift, updated, savedFile, changes }: Checked): string {
  if (updated) return `Saved the odds in ${savedFile}.`;
  if (!drift)
    return `No saved odds to compare with${changes.variants.length > 1 ? ": they are for one variant at a time" : ""}.`;
  const moved = drift.moves.length === 0 ? "none" : drift.moves.length;
  const lacking =
    drift.lacking > 0 &&
    `It lacks ${counting(drift.lacking, "figure")} under listed settings, which are not guarded until \`bardo check --update\` adds them.`;
  return [`Of ${counting(drift.figures, "figure")} in ${savedFile}, ${moved} moved.`, saySensitivity(drift), lacking]
    .filter(Boolean)
    .join(" ");
}

const unmet = ({ claims }: Checked) => claims.filter(({ verdict }) => verdict !== "holds");

export function checksAsText(results: Checked[]): string {
  const one = (result: Checked) => {
    const changes = result.drift ? driftLines(result.drift) : [];
    const lines = [
      `${result.passed ? "PASS" : "FAIL"} ${result.system}`,
      `  ${sayClaims(result)}`,
      `  ${saySaved(result)}`,
      ...changes.map((line) => `  - ${line}`),
      ...(changes.length > 0 ? [`  ${sayRemedy(result)}`] : []),
    ];
    return [
      lines.map(printable).join("\n"),
      ...unmet(result).map((claim) => showDiagnostic(claim, claim.verdict === "fails" ? "failed" : "undecided")),
    ].join("\n\n");
  };
  return results.map(one).join("\n\n");
}

export function checksTable(results: Checked[]): Table {
  const rows = results.flatMap(({ system, claims, drift }) => [
    ...claims.map(({ claim, place, verdict, message, hint }) => [
      system,
      place.line,
      claim,
      verdict,
      `${message} ${hint ?? ""}`.trim(),
    ]),
    ...(drift
      ? [...renamings(drift), ...drift.moves.map(sayMove)].map((line) => [system, "", "saved odds", "fails", line])
      : []),
    ...(drift && driftLines(drift).length === 0 ? [[system, "", "saved odds", "holds", saySensitivity(drift)]] : []),
  ]);
  return { head: ["System", "Line", "Check", "Verdict", "Found"], rows };
}

/** Markdown for a pull request or a job summary. */
export function checksSummary(results: Checked[]): string {
  const one = (result: Checked) => {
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

export function checksAsJunit(results: Checked[]): string {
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
  results: Checked[],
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
