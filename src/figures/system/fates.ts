import type { Answer } from "../../answer/answer.js";
import { sayEngine } from "../../output/numbers.js";
import { ALIVE } from "../../output/subjects.js";
import { capital, sayLives, type Terms } from "../../text/words.js";
import { type Figure, pointOf, pointsByLife } from "../figure.js";
import { noteOn } from "../note.js";
import { ALIVE_COLOR } from "../palette.js";
import { type Course, happens, type Survey, termsIn } from "./survey.js";

export const byLife = ({ souls, lives }: Terms) =>
  ({ xLabel: capital(lives), valueLabel: `Share of all ${souls}`, unit: "chance" }) as const;

/** `rolled` is a simulation of the same curve, to show against it. */
export function survivalFigure({ subtitle, terms, alive }: Survey, rolled?: Answer[]): Figure {
  return {
    kind: "lines",
    id: "survival",
    title: `${capital(terms.souls)} still alive after each ${terms.life}`,
    subtitle,
    note: noteOn(alive) + (rolled ? ` The dots are ${sayEngine(rolled[0]!)}.` : ""),
    ...byLife(terms),
    series: [{ label: ALIVE, color: ALIVE_COLOR, points: pointsByLife(alive), rolled: rolled && pointsByLife(rolled) }],
  };
}

export function fatesFigure({ subtitle, terms, alive, fates }: Survey): Figure {
  const ends = fates.filter(happens);
  // Beside the living, rare fates would be too thin to see.
  const areRare = ends.length > 0 && alive.at(-1)!.value! > 0.9;
  const parts = areRare ? ends : [{ label: ALIVE, color: ALIVE_COLOR, curve: alive }, ...ends];
  return {
    kind: areRare ? "columns" : "shares",
    id: "fates",
    title:
      parts.length === 1 && areRare
        ? `${parts[0]!.label}: ${terms.souls} ended so far`
        : `How ${terms.souls} have ended, ${terms.life} by ${terms.life}`,
    subtitle,
    note: noteOn(parts.flatMap(({ curve }) => curve)),
    ...byLife(terms),
    series: parts.map(({ label, color, curve }) => ({ label, color, points: pointsByLife(curve.slice(1)) })),
  };
}

export function fateFigure(
  { subtitle, terms }: Survey,
  { name, label, color, curve }: Survey["fates"][number],
): Figure {
  return {
    kind: "lines",
    id: name,
    title: `${label}: the chance so far, by ${terms.life}`,
    subtitle,
    note: noteOn(curve),
    ...byLife(terms),
    series: [{ label, color, points: pointsByLife(curve) }],
  };
}

export function marksFigure({ subtitle, terms, lives, marks }: Survey): Figure {
  // Rounded, so that equal chances stay in the order of the rules.
  const rankOf = ({ curve }: Course) => Number(curve[lives]!.value!.toPrecision(10));
  const shown = marks.filter(happens).toSorted((a, b) => rankOf(b) - rankOf(a));
  const who = `all ${[...new Set(shown.map(({ curve }) => termsIn(curve).souls))].join(" or ")}`;
  const after = (life: number, label: string, color: number) => ({
    label,
    color,
    points: shown.map((mark) => pointOf(mark.label, mark.curve[life]!)),
  });
  return {
    kind: "bars",
    id: "marks",
    title: `What happens to a ${[...new Set(shown.map(({ curve }) => termsIn(curve).soul))].join(" or a ")} along the way`,
    subtitle,
    note: noteOn(
      shown.flatMap(({ curve }) => curve),
      who,
    ),
    xLabel: "Event",
    valueLabel: `Share of ${who}`,
    unit: "chance",
    series: [
      after(1, `In the first ${terms.life}`, 5),
      ...(lives > 1 ? [after(lives, `At least once in ${sayLives(lives, terms)}`, 0)] : []),
    ],
  };
}

/** `each` is the mark's chance in each life by itself. */
export function markFigure({ subtitle }: Survey, mark: Survey["marks"][number], each: Answer[]): Figure {
  const terms = termsIn(each);
  return {
    kind: "lines",
    id: mark.name,
    title: `${mark.label}: the chance, by ${terms.life}`,
    subtitle,
    note: noteOn([...mark.curve, ...each]),
    ...byLife(terms),
    series: [
      { label: "At least once so far", color: 0, points: pointsByLife(mark.curve.slice(1)) },
      { label: `In this ${terms.life}`, color: 5, points: pointsByLife(each) },
    ],
  };
}
