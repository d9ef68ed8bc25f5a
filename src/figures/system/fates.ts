import { type Answer, TIE } from "../../answer/answer.js";
import { sayEngine } from "../../output/numbers.js";
import { capital, sayLives, type Terms, withArticle } from "../../text/words.js";
import { type Figure, pointOf, pointsByLife } from "../figure.js";
import { noteOn } from "../note.js";
import { sayShort } from "../numbers.js";
import { ALIVE_COLOR } from "../palette.js";
import { type Course, happens, type Survey, termsIn } from "./survey.js";

export const byLife = ({ souls, lives }: Terms) =>
  ({ xLabel: capital(lives), valueLabel: `Share of all ${souls}`, unit: "chance" }) as const;

function saySurvival(alive: Answer[], terms: Terms): string {
  const { souls, stillAlive } = terms;
  const half = alive.findIndex(({ value, high = value }) => high! < 0.5 - TIE);
  return half > 0
    ? `Fewer than half of all ${souls} are ${stillAlive} after ${sayLives(half, terms)}`
    : `${capital(sayShort(alive.at(-1)!))} of ${souls} are ${stillAlive} after ${sayLives(alive.length - 1, terms)}`;
}

/** The greatest of several chances, if it stands clear of the rest. */
export function leaderOf<T>(all: T[], answerOf: (one: T) => Answer): T | undefined {
  const [first, ...rest] = all.toSorted((a, b) => (answerOf(b).value ?? 0) - (answerOf(a).value ?? 0));
  const isClear =
    first &&
    answerOf(first).value &&
    rest.every((other) => (answerOf(other).high ?? 1) + TIE < (answerOf(first).low ?? 0));
  return isClear ? first : undefined;
}

/** `rolled` is a simulation of the same curve, to show against it. */
export function survivalFigure({ subtitle, terms, alive }: Survey, rolled?: Answer[]): Figure {
  return {
    kind: "lines",
    id: "survival",
    title: `${capital(terms.souls)} ${terms.stillAlive} after each ${terms.life}`,
    finding: saySurvival(alive, terms),
    subtitle,
    note: noteOn(alive) + (rolled ? ` The dots are ${sayEngine(rolled[0]!)}.` : ""),
    ...byLife(terms),
    series: [
      { label: terms.alive, color: ALIVE_COLOR, points: pointsByLife(alive), rolled: rolled && pointsByLife(rolled) },
    ],
  };
}

export function fatesFigure({ subtitle, terms, alive, fates }: Survey): Figure {
  const ends = fates.filter(happens);
  // Beside the living, rare fates would be too thin to see.
  const areRare = ends.length > 0 && alive.at(-1)!.value! > 0.9;
  const parts = areRare ? ends : [{ label: terms.alive, color: ALIVE_COLOR, curve: alive }, ...ends];
  const commonest = leaderOf(ends, ({ curve }) => curve.at(-1)!);
  return {
    finding:
      commonest &&
      `Within ${sayLives(alive.length - 1, terms)}, ${sayShort(commonest.curve.at(-1)!)} end with “${commonest.label}”`,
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
    title: `What happens to ${[...new Set(shown.map(({ curve }) => withArticle(termsIn(curve).soul)))].join(" or ")} along the way`,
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
