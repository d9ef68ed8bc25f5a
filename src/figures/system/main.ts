import type { System } from "../../system/system.js";
import type { Figure } from "../figure.js";
import { fatesFigure, marksFigure, survivalFigure } from "./fates.js";
import { partyFigures, surveyParty } from "./party.js";
import { constantOf, driftFigure, recordDriftFigure, recordFigure, spreadFigure } from "./quantities.js";
import { differ, type FigureOptions, happens, survey, type Survey } from "./survey.js";

export function stateFigures(found: Survey): Figure[] {
  return found.states
    .filter((state) => constantOf(state) === undefined)
    .flatMap((state) => [driftFigure(found, state), ...(state.holds === "number" ? [spreadFigure(found, state)] : [])]);
}

export function recordFigures(found: Survey): Figure[] {
  return found.records.flatMap((record) => [
    ...(record.first ? [recordFigure(found, record, record.first)] : []),
    ...(differ(record.means) ? [recordDriftFigure(found, record)] : []),
  ]);
}

/** A party as a whole; then survival, fates, states, marks and records, from one batch. Figures with nothing to show are left out. */
export async function mainFigures(system: System, options: FigureOptions = {}): Promise<Figure[]> {
  const found = await survey(system, options);
  return [
    ...partyFigures(await surveyParty(system, options)),
    ...(found.fates.some(happens) ? [survivalFigure(found), fatesFigure(found)] : []),
    ...stateFigures(found),
    ...(found.marks.some(happens) ? [marksFigure(found)] : []),
    ...recordFigures(found),
  ];
}
