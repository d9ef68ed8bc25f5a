import type { Answer } from "../../answer/answer.js";
import { sayEngine } from "../../output/numbers.js";
import { ALIVE } from "../../output/subjects.js";
import { sayLives } from "../../text/words.js";
import { type Figure, pointOf, pointsByLife } from "../figure.js";
import { noteOn } from "../note.js";
import { ALIVE_COLOR } from "../palette.js";
import { type Course, happens, type Survey } from "./survey.js";

const BY_LIFE = { xLabel: "Lives", valueLabel: "Share of all souls", unit: "chance" } as const;

/** `rolled` is a simulation of the same curve, to show against it. */
export function survivalFigure({ subtitle, alive }: Survey, rolled?: Answer[]): Figure {
  return {
    kind: "lines",
    id: "survival",
    title: "Souls still alive after each life",
    subtitle,
    note: noteOn(alive) + (rolled ? ` The dots are ${sayEngine(rolled[0]!)}.` : ""),
    ...BY_LIFE,
    series: [{ label: ALIVE, color: ALIVE_COLOR, points: pointsByLife(alive), rolled: rolled && pointsByLife(rolled) }],
  };
}

export function fatesFigure({ subtitle, alive, fates }: Survey): Figure {
  const ends = fates.filter(happens);
  // Beside the living, rare fates would be too thin to see.
  const areRare = ends.length > 0 && alive.at(-1)!.value! > 0.9;
  const parts = areRare ? ends : [{ label: ALIVE, color: ALIVE_COLOR, curve: alive }, ...ends];
  return {
    kind: areRare ? "columns" : "shares",
    id: "fates",
    title:
      parts.length === 1 && areRare ? `${parts[0]!.label}: souls ended so far` : "How souls have ended, life by life",
    subtitle,
    note: noteOn(parts.flatMap(({ curve }) => curve)),
    ...BY_LIFE,
    series: parts.map(({ label, color, curve }) => ({ label, color, points: pointsByLife(curve.slice(1)) })),
  };
}

export function fateFigure({ subtitle }: Survey, { name, label, color, curve }: Survey["fates"][number]): Figure {
  return {
    kind: "lines",
    id: name,
    title: `${label}: the chance so far, by life`,
    subtitle,
    note: noteOn(curve),
    ...BY_LIFE,
    series: [{ label, color, points: pointsByLife(curve) }],
  };
}

export function marksFigure({ subtitle, lives, marks }: Survey): Figure {
  // Rounded, so that equal chances stay in the order of the rules.
  const rankOf = ({ curve }: Course) => Number(curve[lives]!.value!.toPrecision(10));
  const shown = marks.filter(happens).toSorted((a, b) => rankOf(b) - rankOf(a));
  const after = (life: number, label: string, color: number) => ({
    label,
    color,
    points: shown.map((mark) => pointOf(mark.label, mark.curve[life]!)),
  });
  return {
    kind: "bars",
    id: "marks",
    title: "What happens to a soul along the way",
    subtitle,
    note: noteOn(
      shown.flatMap(({ curve }) => curve),
      "all souls",
    ),
    xLabel: "Event",
    valueLabel: "Share of all souls",
    unit: "chance",
    series: [
      after(1, "In the first life", 5),
      ...(lives > 1 ? [after(lives, `At least once in ${sayLives(lives)}`, 0)] : []),
    ],
  };
}

/** `each` is the mark's chance in each life by itself. */
export function markFigure({ subtitle }: Survey, mark: Survey["marks"][number], each: Answer[]): Figure {
  return {
    kind: "lines",
    id: mark.name,
    title: `${mark.label}: the chance, by life`,
    subtitle,
    note: noteOn([...mark.curve, ...each]),
    ...BY_LIFE,
    series: [
      { label: "At least once so far", color: 0, points: pointsByLife(mark.curve.slice(1)) },
      { label: "In this life", color: 5, points: pointsByLife(each) },
    ],
  };
}
