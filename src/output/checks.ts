import type { Checked } from "../check/check.js";
import type { Drift, SavedMove } from "../check/drift.js";
import { biggestFirst } from "../check/moves.js";
import { showDiagnostic } from "../language/diagnostic.js";
import { printable } from "../text/escape.js";
import { counting, type Terms, termsOf } from "../text/words.js";
import { type WordedJudgement, wordJudgement } from "./claims.js";
import { type WordedMove, wordMove } from "./moves.js";
import type { Table } from "./table.js";

// The results of `check`, in words.

type WordedSavedMove = WordedMove<SavedMove>;
type WordedDrift = Omit<Drift, "moves"> & { moves: WordedSavedMove[] };

/** One system's check, as the library and the JSON give it. */
export interface WordedCheck extends Omit<Checked, "claims" | "drift"> {
  claims: WordedJudgement[];
  /** Absent if there were no saved odds to compare with, or they were saved anew. */
  drift?: WordedDrift;
}

export const wordCheck = ({ drift, ...checked }: Checked): WordedCheck => ({
  ...checked,
  claims: checked.claims.map(wordJudgement),
  ...(drift && { drift: { ...drift, moves: drift.moves.map((move) => wordMove(move, termsOf(checked))) } }),
});

const MOST_MOVES = 25;

export function sayRemedy({ changes }: WordedCheck): string {
  if (changes.settings.length > 0) return "This is what `--set` changes: the saved odds are for the rules as written.";
  return `If this is meant, save the new odds with \`bardo check --update\`${changes.variants.length > 0 ? ", naming the file without `@`" : ""}.`;
}

export const whenOf = ({ lives, under }: WordedSavedMove) => `after ${lives}${under && `, with ${under}`}`;
export const sayMove = (move: WordedSavedMove) => `${move.words} (${whenOf(move)})`;

/** The same figure often moves under many variants and horizons. Each is shown once: under the default rules if it can be, and as early. */
export function headlineMoves({ moves }: WordedDrift): WordedSavedMove[] {
  const seen = new Set<string>();
  return moves
    .toSorted((a, b) => Number(a.under !== "") - Number(b.under !== "") || a.lives - b.lives)
    .filter(({ kind, label }) => !seen.has(kind + label) && seen.add(kind + label))
    .toSorted(biggestFirst)
    .slice(0, MOST_MOVES);
}

export function renamings({ added, removed }: WordedDrift): string[] {
  const say = (verb: string, names: string[]) =>
    names.length > 0
      ? [`${verb}: ${names.slice(0, 12).join(", ")}${names.length > 12 ? `, and ${names.length - 12} more` : ""}.`]
      : [];
  return [...say("Added", added), ...say("Removed", removed)];
}

export function moreMoves(drift: WordedDrift): string[] {
  const more = drift.moves.length - headlineMoves(drift).length;
  return more > 0
    ? [`${counting(more, "more figure")} moved, at other horizons or under other variants and settings.`]
    : [];
}

export const driftLines = (drift: WordedDrift) => [
  ...renamings(drift),
  ...headlineMoves(drift).map(sayMove),
  ...moreMoves(drift),
];

function saySensitivity({ sensitivity: { exact, simulated } }: WordedDrift, { trials }: Terms): string {
  const parts = [
    ...(exact === undefined ? [] : ["1e-9 in an exact figure"]),
    ...(simulated === undefined
      ? []
      : [`${(Math.ceil(simulated * 1e4) / 100).toFixed(2)} percentage points of all ${trials} in a simulated one`]),
  ];
  return parts.length > 0 ? `The smallest move that could be seen is ${parts.join(", and ")}.` : "";
}

export function sayClaims({ claims, changes }: WordedCheck): string {
  const count = (verdict: string) => claims.filter((claim) => claim.verdict === verdict).length;
  const rest = [
    count("fails") > 0 && `${count("fails")} failed`,
    count("undecided") > 0 && `${count("undecided")} undecided`,
  ].filter(Boolean);
  const rolled = claims.filter(({ answer, other }) => [answer.method, other?.method].includes("simulated")).length;
  const method = rolled === 0 ? "all exact" : `${rolled} simulated`;
  const under = changes.variants.length > 0 ? `, with ${changes.variants.join(" and ")} applied to each` : "";
  return claims.length === 0
    ? "No expect lines."
    : `${[`${count("holds")} of ${counting(claims.length, "claim")} held`, ...rest].join(", ")} (${method})${under}.`;
}

export function saySaved(result: WordedCheck): string {
  const { drift, updated, savedFile, changes } = result;
  if (updated) return `Saved the odds in ${savedFile}.`;
  if (!drift)
    return `No saved odds to compare with${changes.variants.length > 1 ? ": they are for one variant at a time" : ""}.`;
  const moved = drift.moves.length === 0 ? "none" : drift.moves.length;
  const lacking =
    drift.lacking > 0 &&
    `It lacks ${counting(drift.lacking, "figure")} under listed settings, which are not guarded until \`bardo check --update\` adds them.`;
  return [
    `Of ${counting(drift.figures, "figure")} in ${savedFile}, ${moved} moved.`,
    saySensitivity(drift, termsOf(result)),
    lacking,
  ]
    .filter(Boolean)
    .join(" ");
}

export const unmet = ({ claims }: WordedCheck) => claims.filter(({ verdict }) => verdict !== "holds");

export function checksAsText(results: WordedCheck[]): string {
  const one = (result: WordedCheck) => {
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

export function checksTable(results: WordedCheck[]): Table {
  const rows = results.flatMap(({ system, claims, drift, ...rest }) => [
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
    ...(drift && driftLines(drift).length === 0
      ? [[system, "", "saved odds", "holds", saySensitivity(drift, termsOf(rest))]]
      : []),
  ]);
  return { head: ["System", "Line", "Check", "Verdict", "Found"], rows };
}
