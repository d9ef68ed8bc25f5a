import { sum } from "simple-statistics";
import type { Answer } from "../answer/answer.js";
import { QuestionBatch } from "../answer/batch.js";
import { type AskOptions, DEFAULTS } from "../answer/options.js";
import { extentOf } from "../import/ranges.js";
import { dieOf, type Span } from "../import/table.js";
import { callOf, mentionOf, questionOf } from "../language/build-question.js";
import type { Place } from "../language/diagnostic.js";
import { probeKey } from "../lower/symbols.js";
import { sayEngine } from "../output/numbers.js";
import { lowerPlayed, type Played } from "../play/played.js";
import type { System } from "../system/system.js";
import { sayLives, termsFor } from "../text/words.js";
import type { PrintedTable } from "./printed.js";

// Where a table's roll depends on play, a row's chance is its share of the rolls that are made on that table.

/** A table, and where its rows are if they still lack their chances. */
export interface Pending {
  table: PrintedTable;
  places: Place[];
  /** Each row's totals, where those are fixed numbers. */
  spans: (Span[] | undefined)[];
}

/** How often each row comes up, on average. */
async function countsOf(
  played: Played,
  places: Place[],
  lives: number,
  options: AskOptions,
): Promise<Map<Place, Answer>> {
  const probed = places.filter((place) => played.symbols.probes.has(probeKey(place)));
  if (probed.length === 0) return new Map();
  const requests = probed.map((place) => ({
    question: questionOf(
      "mean",
      { subject: callOf("total", mentionOf(played.symbols.probes.get(probeKey(place))!.name)) },
      lives,
    ),
  }));
  const batch = new QuestionBatch(played, requests, { ...options, fractions: false }).solve();
  await batch.roll(options.souls ?? DEFAULTS.souls);
  return new Map(probed.map((place, at) => [place, batch.answers(at)[0]!]));
}

/** The one die that gives these rows these chances, if there is one. */
function dieFor(spans: Pending["spans"], chances: number[]): string | undefined {
  const widths = spans.map((own) => (own ? sum(own.map(([from, to]) => to - from + 1)) : NaN));
  const [least, most] = extentOf(spans.flatMap((own) => own ?? []));
  const isDie =
    least === 1 && most === sum(widths) && widths.every((width, at) => Math.abs(width / most - chances[at]!) < 1e-12);
  return isDie && most > 1 ? dieOf(most) : undefined;
}

function withShares({ table, places, spans }: Pending, counts: Map<Place, Answer>): PrintedTable | undefined {
  const answers = places.flatMap((place) => counts.get(place) ?? []);
  const times = places.map((place, at) => (table.rows[at]!.rollsAgain ? 0 : (counts.get(place)?.value ?? 0)));
  if (sum(times) === 0 || answers.some(({ value }) => value === null)) return undefined;
  const answer = answers.find(({ method }) => method === "simulated") ?? answers[0]!;
  const terms = termsFor(answer);
  const when = answer.after === 1 ? `the first ${terms.life}` : sayLives(Number(answer.after), terms);
  const chances = times.map((count) => count / sum(times));
  const die = dieFor(spans, chances);
  const note = die
    ? `The roll can change in play. In ${when}, it has the odds of a ${die}.`
    : `What is looked up depends on play. The chances are for ${when}, and are ${sayEngine(answer)}.`;
  const rows = table.rows.map((row, at) => ({ ...row, chance: chances[at]! }));
  return { ...table, roll: die ?? table.roll, rows, notes: [...table.notes, note] };
}

/** By default the chances are for the first life; for a table that it never reaches, for the usual number of lives. */
export async function withChancesInPlay(
  system: System,
  all: Pending[],
  options: AskOptions & { lives?: number | undefined },
): Promise<PrintedTable[]> {
  const done = new Map<Pending, PrintedTable | undefined>();
  let played: Played | undefined;
  for (const lives of options.lives ? [options.lives] : [1, DEFAULTS.lives]) {
    const open = all.filter((one) => one.places.length > 0 && !done.get(one));
    if (open.length === 0) break;
    const counts = await countsOf(
      (played ??= lowerPlayed(system, [], "counts")),
      open.flatMap(({ places }) => places),
      lives,
      options,
    );
    for (const one of open) done.set(one, withShares(one, counts));
  }
  return all.map((one) => done.get(one) ?? one.table);
}
