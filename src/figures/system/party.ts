import type { Answer } from "../../answer/answer.js";
import { curves } from "../../answer/ask.js";
import { questionOf } from "../../language/build-question.js";
import { subtitleOf } from "../../output/in-force.js";
import { sayOfParty } from "../../output/subjects.js";
import type { PartyFigure } from "../../system/catalogue.js";
import { outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { capital, PARTIES, sayLives, type Terms, termsOf } from "../../text/words.js";
import { type Figure, pointsByLife } from "../figure.js";
import { noteOn } from "../note.js";
import { sayShort, sayX } from "../numbers.js";
import { roundStep } from "../scales.js";
import { binsOf, pointIn } from "./bins.js";
import { byLife } from "./fates.js";
import { figureCatalogue, type FigureOptions } from "./survey.js";

/** What becomes of a party as a whole, from adventure 0. A number's curve holds its distributions. */
export interface PartySurvey {
  subtitle: string;
  /** For its members. */
  terms: Terms;
  curves: Partial<Record<PartyFigure, Answer[]>>;
  /** The mean number of members left after the last adventure. */
  meanLeft: Answer | undefined;
}

const MOST = { stacked: 7, rows: 19, columns: 30 };

/** It has no curves unless there is a party that can lose a member. */
export async function surveyParty(system: System, options: FigureOptions = {}): Promise<PartySurvey> {
  const { party } = figureCatalogue(outlineOf(system));
  const questions = party.map((subject) => questionOf(subject.holds === "event" ? "chance" : "distribution", subject));
  const means = party.slice(0, 1).map((left) => questionOf("mean", left));
  const found = await curves(system, [...questions, ...means], { ...options, from: 0 });
  return {
    subtitle: subtitleOf(system),
    terms: termsOf(system.rules),
    curves: Object.fromEntries(party.map(({ name }, at) => [name, found[at]])),
    meanLeft: found[party.length]?.at(-1),
  };
}

/** A count of seats, by adventure: as stacked shares, or for a large party as a heat map. */
function countFigure({ subtitle, terms }: PartySurvey, id: "left" | "bereft", all: Answer[]): Figure {
  const spreads = all.filter(
    (_, adventure) => adventure % roundStep(Math.max(1, (all.length - 1) / MOST.columns)) === 0,
  );
  const bins = binsOf(spreads, MOST.rows);
  const label = sayOfParty(id, terms);
  const isStacked = bins.length <= MOST.stacked;
  const series = bins.map((bin) => ({
    label: isStacked ? `${sayX(bin.x)} ${id === "left" ? "left" : bin.x === 1 ? "seat" : "seats"}` : sayX(bin.x),
    points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
  }));
  return {
    kind: isStacked ? "shares" : "heat",
    id: `party-${id}`,
    title: `${label}, by adventure`,
    subtitle,
    note: noteOn(spreads),
    ...byLife(PARTIES),
    seriesLabel: label,
    series: isStacked && id === "left" ? series.toReversed() : series,
  };
}

/** How many are left, how many seats have lost someone, and the chances of losing someone and everyone. */
export function partyFigures(party: PartySurvey): Figure[] {
  const { subtitle, terms, curves: found } = party;
  const losses = (["losing-someone", "losing-everyone"] as const).flatMap((name) => {
    const curve = found[name];
    return curve ? [{ label: sayOfParty(name, terms), curve }] : [];
  });
  if (losses.every(({ curve }) => curve.every(({ value }) => value === 0))) return [];
  const counts = (["left", "bereft"] as const).flatMap((id) => {
    const values = new Set(found[id]?.flatMap(({ distribution = [] }) => distribution.map(({ value }) => value)));
    return values.size > 1 ? [countFigure(party, id, found[id]!)] : [];
  });
  const chances: Figure = {
    kind: "lines",
    id: "party-losses",
    title: "The chance of losing someone, and of losing everyone",
    finding: `${capital(sayShort(losses[0]!.curve.at(-1)!))} of parties lose someone within ${sayLives(losses[0]!.curve.length - 1, terms)}`,
    subtitle,
    note: noteOn(losses.flatMap(({ curve }) => curve)),
    ...byLife(PARTIES),
    series: losses.map(({ label, curve }) => ({ label, points: pointsByLife(curve) })),
  };
  return [...counts, chances];
}
