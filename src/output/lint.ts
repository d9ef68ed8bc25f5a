import { type Diagnostic, showDiagnostic, textAt } from "../language/diagnostic.js";
import type { LintDetail, LintFinding, TrapSign } from "../lint/finding.js";
import type { Lint } from "../lint/lint.js";
import { grouped } from "../text/numbers.js";
import { capital, sayLives, type Terms, termsOf, withArticle } from "../text/words.js";
import { sayPercent, sayRatio } from "./numbers.js";

// Lint's findings in words.

/** A finding as the library and the JSON give it. */
export type WordedFinding = Omit<LintFinding, "detail"> & Diagnostic;

export interface WordedLint extends Omit<Lint, "findings"> {
  findings: WordedFinding[];
}

const CAP_IT = "If it should level off, cap it with `min` or `clamp`.";
const UNREACHED = { row: "the row", branch: "the inside of", fate: "the fate" };

function saySign(sign: TrapSign): string {
  if ("choices" in sign) return `${sign.state} ${sign.choices.join(" or ")}`;
  return `${sign.state} ${sign.value}${sign.orBeyond ? ` or ${sign.orBeyond}` : ""}`;
}

function sayTrap(
  { under, settings, isEveryone, sign, chance }: LintDetail & { code: "trapped" },
  terms: Terms,
): Diagnostic {
  const { trial, trials } = terms;
  const conditions = under
    ? [under]
    : settings.map(({ name, label, value }) => `${name} = ${value}${label === name ? "" : ` (${label})`}`);
  const who = isEveryone
    ? `no ${trial} can ever`
    : sign
      ? `${withArticle(trial)} at ${saySign(sign)} can never`
      : `some ${trials} can never`;
  const end = terms.isParty ? "lose everyone" : trial === "soul" ? "leave the wheel" : "end";
  return {
    message: capital(`${conditions.length > 0 ? `with ${conditions.join(" and ")}, ` : ""}${who} ${end}.`),
    hint: chance === undefined || isEveryone ? undefined : `${sayPercent(chance)} of ${trials} come to that.`,
  };
}

/** `text` is what stands at the finding's place. */
function sayDetail(detail: LintDetail, text: string, terms: Terms): Diagnostic {
  const { trial, trials, lives } = terms;
  switch (detail.code) {
    case "error":
      return detail.diagnostic;
    case "unsure":
      return {
        message: `\`${text}\` could not be proved safe, though none of ${grouped(detail.sample.souls)} ${trials} met an error there in ${detail.sample.lives} ${lives}.`,
        hint: "If it cannot happen, all is well. For a table, an index or a divisor, an `else` row, `clamp` or `max(1, ...)` would settle it.",
      };
    case "unreached": {
      const { sample, what } = detail;
      const opening = sample
        ? `None of ${grouped(sample.souls)} ${trials} in ${sample.lives} ${lives} reached`
        : `No ${trial} can reach`;
      return { message: `${opening} ${UNREACHED[what]} \`${text}\`, under any variant or listed setting.` };
    }
    case "unused":
      return { message: `The ${detail.what} \`${text}\` is never used.` };
    case "stand-in":
      return {
        message: `\`${text}\` is sometimes not an open option.`,
        hint: "The nearest open number then stands in, or the first open choice. If that is not what is meant, use `min` or `if`.",
      };
    case "rolled-again": {
      const { what, dice, earlier } = detail;
      const named = what === "pool" ? `let dice = pool(${dice})` : `let roll = ${dice}`;
      return {
        message: `\`${dice}\` ${what === "pool" ? "is rolled again here" : "has dice, so it is rolled again here"}: this is not the roll at line ${earlier.line}, column ${earlier.column}.`,
        hint: `To look at one roll twice, name it first: \`${named}\`.`,
      };
    }
    case "no-fate":
      return { message: `These rules have no fate, so no ${terms.soul} ever ends.` };
    case "trapped":
      return sayTrap(detail, terms);
    case "unbounded":
      return { message: `\`${text}\` can ${detail.direction === "up" ? "grow" : "fall"} without bound.`, hint: CAP_IT };
    case "still-growing":
      return {
        message: `\`${text}\` seems to have no bound: it reached ${grouped(detail.reached)} in ${detail.lives} ${lives}, and was still going.`,
        hint: CAP_IT,
      };
  }
}

export const wordLint = (lint: Lint): WordedLint => ({
  ...lint,
  findings: lint.findings.map(({ detail, ...rest }) => ({
    ...sayDetail(detail, rest.place ? textAt(rest.place) : "", termsOf(lint)),
    ...rest,
  })),
});

const MOST_ROLLS = 40;

function sayRolls(rolls: NonNullable<LintFinding["rolls"]>, terms: Terms): string {
  if (rolls.length === 0) return "It needs no roll.";
  const told = rolls.slice(-MOST_ROLLS).map(({ life, dice, line, result }, index, shown) => {
    const opening =
      life === shown[index - 1]?.life
        ? ","
        : `${index > 0 ? ";" : ""} ${life > 0 ? `${terms.life} ${life}` : "setting up"}:`;
    return `${opening} ${dice} rolls ${result} (line ${line})`;
  });
  return `Rolls that get there${rolls.length > MOST_ROLLS ? ", the last of many" : ""}:${told.join("")}.`;
}

/** The sentences that follow a finding's message. */
export function findingDetails(
  { chance, rolls, cases: found, basis, kind }: WordedFinding,
  lint: WordedLint,
): string[] {
  const terms = termsOf(lint);
  const others = found.filter(Boolean);
  const list = `${others.slice(0, 4).join("; ")}${others.length > 4 ? `; and ${others.length - 4} more` : ""}`;
  const ratio = chance && sayRatio(chance.value);
  return [
    ...(found.length > 0 && !found.includes("") ? [`Only with ${list}.`] : []),
    ...(found.includes("") && others.length > 0 && kind === "error"
      ? [found.length === lint.cases.length ? "Also under every variant and listed setting." : `Also with ${list}.`]
      : []),
    ...(chance
      ? [
          `${capital(withArticle(terms.trial))} hits it ${chance.within === "ever" ? "sooner or later" : `within ${sayLives(chance.within, terms)}`} with chance ${sayPercent(chance.value)}${ratio ? `, ${ratio}` : ""}${found[0] ? ` (with ${found[0]})` : ""}.`,
        ]
      : []),
    ...(rolls ? [sayRolls(rolls, terms)] : []),
    basis === "proved" ? "Proved." : "Sampled, not proved.",
  ];
}

export function findingAsText(finding: WordedFinding, lint: WordedLint): string {
  return [showDiagnostic(finding, finding.severity), ...findingDetails(finding, lint).map((line) => `  ${line}`)].join(
    "\n",
  );
}
