import type { BestPlay, DecisionAdvice } from "../answer/play/best-play.js";
import type { TradeOff, TradePoint } from "../answer/play/trade-off.js";
import { numberIn, type Worth } from "../answer/play/worth.js";
import { printQuestion } from "../language/build-question.js";
import type { Question, Rules } from "../language/syntax.js";
import { type Wording, wordingFor } from "../language/wording.js";
import type { Advice, Test, ThumbCase } from "../play/thumb/write.js";
import { printable } from "../text/escape.js";
import { capital } from "../text/words.js";
import { withoutEmptyColumns } from "./answers.js";
import { reasonOf } from "./causes.js";
import { sayFigure, sayPercent, sayWorth } from "./numbers.js";
import { type Table, tableAsText } from "./table.js";

// Best play, in words.

const WAYS = { usual: "Usual play", best: "Best play", thumb: "Rules of thumb", worst: "Worst play" } as const;
type Way = keyof typeof WAYS;
const EACH_WAY = Object.keys(WAYS) as Way[];

export interface WordedDecision extends Omit<DecisionAdvice, "alone"> {
  /** The aim if this decision alone is made as well as can be. */
  alone: number | null;
  /** The rule of thumb, as sentences. */
  words: string;
  /** What it is worth alone, and what best play never does. */
  remarks: string[];
}

export interface WordedTradeOff extends Pick<TradeOff, "usual" | "curve" | "isComplete">, Wording {
  party?: true;
  aim: string;
  against: string;
  /** The two aims as plain questions. */
  asked: Record<keyof TradePoint, string>;
  units: Record<keyof TradePoint, "chance" | "number">;
}

/** The result of `play`, as the library and the JSON give it. */
export interface WordedPlay extends Record<Way, number | null> {
  aim: string;
  /** Each of the four values in words. */
  said: Record<Way, string>;
  /** For each of them that is `null`. */
  reasons: Partial<Record<Way, string>>;
  /** How near the rules of thumb come. */
  verdict: string;
  decisions: WordedDecision[];
  tradeOff?: WordedTradeOff;
}

const sayOption = (value: number | string | boolean) =>
  typeof value === "boolean" ? (value ? "yes" : "no") : String(value);

/** How a sentence gives a name: as in the rules, or for a reader by its label. */
type Naming = (name: string) => string;

function sayTest({ name: code, is, value }: Test, nameOf: Naming): string {
  const name = nameOf(code);
  if (typeof value === "boolean") return `${name} is ${value}`;
  return `${name} is ${{ "<=": `${value} or less`, ">=": `${value} or more`, "==": value, "!=": `not ${value}` }[is]}`;
}

function sayAdvice(advice: Advice, nameOf: Naming): string {
  switch (advice.take) {
    case "usual":
      return "do as usual";
    case "most":
    case "least":
      return `take the ${advice.take} allowed`;
    case "option":
      return typeof advice.value === "boolean"
        ? sayOption(advice.value)
        : `${typeof advice.value === "number" ? "take" : "pick"} ${advice.value}`;
    case "upTo":
      return `take ${advice.level} minus ${nameOf(advice.name)} (as near as is allowed)`;
    case "allBut": {
      const [name, keep] = [nameOf(advice.name), advice.level];
      const amount =
        keep === 0 ? `as many as ${name}` : keep > 0 ? `all but ${keep} of ${name}` : `${-keep} more than ${name}`;
      return `take ${amount} (as near as is allowed)`;
    }
  }
}

/** "Yes if save is 1 or less, or if failures is 2 or more. Otherwise no." */
function sayCases(cases: ThumbCase[], nameOf: Naming): string {
  if (cases.length === 0) return "No best play was found.";
  const groups: { advice: string; ifs: string[] }[] = [];
  for (const { tests, advice } of cases) {
    const said = sayAdvice(advice, nameOf);
    if (groups.at(-1)?.advice !== said) groups.push({ advice: said, ifs: [] });
    groups.at(-1)!.ifs.push(tests.map((test) => sayTest(test, nameOf)).join(" and "));
  }
  const { advice: last } = cases.at(-1)!;
  if (groups.length === 1 && last.take === "option" && typeof last.value === "boolean")
    return last.value ? "Always." : "Never.";
  if (groups.length === 1) return last.take === "usual" ? "Do as usual." : `Always ${groups[0]!.advice}.`;
  const sentences = groups.map(({ advice, ifs }, index) => {
    const when = index < groups.length - 1 ? ` if ${ifs.join(", or if ")}` : "";
    return `${index > 0 ? `Otherwise ${advice}` : capital(advice)}${when}.`;
  });
  return sentences.join(" ");
}

/** Runs of numbers as ranges: "0, 3 to 7". */
function sayOptions(options: DecisionAdvice["neverTaken"]): string {
  const runs: (typeof options)[] = [];
  for (const option of options) {
    if (typeof option === "number" && runs.at(-1)?.at(-1) === option - 1) runs.at(-1)!.push(option);
    else runs.push([option]);
  }
  const said = runs.map((run) => (run.length > 1 ? `${run[0]} to ${run.at(-1)}` : sayOption(run[0]!)));
  return said.length > 8 ? `${said.slice(0, 8).join(", ")} and others` : said.join(", ");
}

const isSame = (a: Worth, b: Worth) => numberIn(a) === numberIn(b) || Math.abs(numberIn(a) / numberIn(b) - 1) < 1e-9;

/** "92% of what best play gains over usual play". */
function sayShare(worth: Worth, { usual, best }: BestPlay): string | undefined {
  const share = (numberIn(worth) - numberIn(usual)) / (numberIn(best) - numberIn(usual));
  if (isSame(usual, best) || !Number.isFinite(share) || !Number.isFinite(numberIn(best))) return undefined;
  if (share > 0.9995 && !isSame(worth, best)) return "nearly all that best play gains over usual play";
  if (isSame(worth, best)) return "all that best play gains over usual play";
  return `${isSame(worth, usual) ? "none" : sayPercent(share)} of what best play gains over usual play`;
}

const sayAim = (worth: Worth, { statistic }: Question) =>
  worth.value === null && !worth.infinite ? "no answer" : sayWorth(worth, statistic === "chance");

function wordDecision({ alone, ...decision }: DecisionAdvice, play: BestPlay, nameOf: Naming): WordedDecision {
  const { matters, isMet, neverTaken, cases } = decision;
  const share = sayShare(alone, play);
  const remarks = [
    ...(matters && play.decisions.length > 1
      ? [`Best play in this alone gives ${sayAim(alone, play.aim)}${share ? `: ${share}` : ""}.`]
      : []),
    ...(matters && !isMet ? ["Best play never comes to it."] : []),
    ...(matters && neverTaken.length > 0 ? [`Best play never picks ${sayOptions(neverTaken)}.`] : []),
  ];
  return {
    ...decision,
    alone: alone.value,
    words: matters ? sayCases(cases, nameOf) : "It makes no difference to this aim.",
    remarks,
  };
}

export function wordPlay(play: BestPlay, nameOf: Naming = (name) => name): WordedPlay {
  const { aim, usual, best, worst, thumb } = play;
  const share = sayShare(thumb, play);
  const reasons = EACH_WAY.flatMap((way) => (play[way].value === null ? [[way, reasonOf(play[way])]] : []));
  const verdict = Number.isNaN(numberIn(best))
    ? "There is no rule of thumb."
    : isSame(usual, best)
      ? "Usual play is already the best."
      : `The rules of thumb give ${sayAim(thumb, aim)}${isSame(thumb, best) ? ", as best play does" : share ? `: ${share}` : ""}.`;
  return {
    aim: aim.text,
    usual: usual.value,
    best: best.value,
    worst: worst.value,
    thumb: thumb.value,
    said: Object.fromEntries(EACH_WAY.map((way) => [way, sayAim(play[way], aim)])) as WordedPlay["said"],
    reasons: Object.fromEntries(reasons) as WordedPlay["reasons"],
    verdict,
    decisions: play.decisions.map((decision) => wordDecision(decision, play, nameOf)),
  };
}

export function wordTradeOff({ aim, against, ...points }: TradeOff, rules: Rules): WordedTradeOff {
  const unitOf = ({ statistic }: Question) => (statistic === "chance" ? "chance" : "number");
  const plain = (one: Question) => printQuestion({ ...one, seeks: undefined });
  return {
    aim: aim.text,
    against: against.text,
    asked: { aim: plain(aim), against: plain(against) },
    units: { aim: unitOf(aim), against: unitOf(against) },
    ...points,
    ...wordingFor(rules, [aim.text, against.text]),
    ...(rules.party && { party: true }),
  };
}

/** The aim under each way of playing. */
export const waysTable = ({ aim, said, reasons }: WordedPlay): Table =>
  withoutEmptyColumns({
    head: ["Play", aim, "Note"],
    rows: EACH_WAY.map((way) => [WAYS[way], said[way], reasons[way] ?? ""]),
  });

export const thumbsTable = ({ decisions }: WordedPlay): Table => ({
  head: ["Decision", "Rule of thumb", "To paste"],
  rows: decisions.map(({ label, words, remarks, usually }) => [
    label,
    [words, ...remarks].join(" "),
    `usually ${usually}`,
  ]),
});

export function tradeOffTable({ aim, against, units, usual, curve }: WordedTradeOff): Table {
  const row = (name: string, point: TradePoint) => [
    name,
    ...(["aim", "against"] as const).map((key) => sayFigure({ value: point[key] }, units[key] === "chance")),
  ];
  const nameOf = (index: number) =>
    curve.length === 1
      ? "Best for both"
      : index === 0
        ? "Best for the first"
        : index === curve.length - 1
          ? "Best for the second"
          : "In between";
  return {
    head: ["Play", aim, against],
    rows: [...curve.map((point, index) => row(nameOf(index), point)), row(WAYS.usual, usual)],
    right: [false, true, true],
  };
}

/** Everything in one table, for formats that hold only one. With `isData`, values keep every digit. */
export function playTable(play: WordedPlay, isData: boolean): Table {
  const { tradeOff } = play;
  if (tradeOff && !isData) return tradeOffTable(tradeOff);
  if (tradeOff) {
    const rows = [
      ...tradeOff.curve.map((point) => ["best", point.aim, point.against]),
      ["usual", tradeOff.usual.aim, tradeOff.usual.against],
    ];
    return { head: ["play", tradeOff.aim, tradeOff.against], rows };
  }
  const ways = EACH_WAY.map((way) => [
    WAYS[way],
    isData ? (play[way] ?? "") : play.said[way],
    play.reasons[way] ?? "",
    "",
  ]);
  const decisions = thumbsTable(play).rows.map(([label, words, usually]) => [label!, "", words!, usually!]);
  return { head: ["Play", play.aim, "Note", "To paste"], rows: [...ways, ...decisions] };
}

export function playAsText(play: WordedPlay): string {
  const ways = tableAsText({
    head: ["", "", ""],
    rows: EACH_WAY.map((way) => [`  ${WAYS[way]}`, play.said[way], play.reasons[way] ?? ""]),
    right: [false, true, false],
  });
  const decisions = play.decisions.map(({ name, label, words, remarks, usually, matters, cases }) =>
    [
      label === name ? name : `${label} (${name})`,
      ...[words, ...(matters && cases.length > 0 ? [`usually ${usually}`] : []), ...remarks].map((line) => `  ${line}`),
    ]
      .map(printable)
      .join("\n"),
  );
  const { tradeOff } = play;
  const trade = tradeOff ? [tableAsText(tradeOffTable(tradeOff))] : [];
  return [
    `${printable(play.aim)}\n${ways}`,
    ...decisions,
    `${play.verdict} Every figure given is exact.`,
    ...trade,
  ].join("\n\n");
}
