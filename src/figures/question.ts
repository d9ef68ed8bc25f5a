import { sum } from "simple-statistics";
import type { Answer } from "../answer/answer.js";
import { answersOf } from "../answer/jobs.js";
import { checkOptions, DEFAULTS } from "../answer/options.js";
import { atHorizon, horizonsOf } from "../language/build-question.js";
import { refuse } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import {
  sayAsked,
  sayChange,
  sayCode,
  sayExpression,
  sayHorizon,
  sayName,
  sayStatistic,
  type Voice,
} from "../output/describe.js";
import { AS_GIVEN, namesOf, titleWith, voiceOfRules } from "../output/in-force.js";
import type { System } from "../system/system.js";
import { groupedBy } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { capital, listing, termsOf, uncapital } from "../text/words.js";
import { axesOf, countPoints, everyPoint, printSettings, settingsAt } from "../tune/axes.js";
import { answerPoints } from "../tune/cells.js";
import { answersFigure, type Cumulative, type Heading } from "./answers.js";
import { type Figure, needSomething, pointOf } from "./figure.js";
import { type FigureOptions, MOST_VALUES } from "./system/survey.js";

// Any question, asked of several systems and under several settings, as a figure.

export interface QuestionFigureOptions extends FigureOptions, Cumulative {
  /** Settings to move, each `NAME` or `NAME=VALUES`. */
  over?: readonly string[] | undefined;
}

const MOST = { curves: 200, points: 20_000 };

/** One question under one combination of settings in one system. Its `parts` name it. */
interface Asked {
  parts: { system: string; settings: string[]; question: string };
  /** The value of the first setting that moves. */
  x: number | string;
  answers: Answer[];
}

/** With no horizon, a number is followed life by life. So is one that would otherwise be the only bar. */
function widened(question: Question, isAlone: boolean, lives: number | undefined): Question {
  const { statistic, horizon, from, isBare } = question;
  if (statistic === "distribution") return isBare && lives ? atHorizon(question, lives) : question;
  if (from !== undefined || horizon === "ever" || !(isBare || (isAlone && horizon > 1))) return question;
  return { ...question, from: 1, horizon: isBare ? (lives ?? DEFAULTS.lives) : horizon };
}

/** What each question is about, with whatever else tells it from the rest. */
export function sayQuestions(questions: Question[], voice: Voice): string[] {
  const terms = termsOf(voice);
  const details: ((question: Question) => string)[] = [
    ({ given }) => (given ? `given “${sayExpression(given, voice)}”` : ""),
    ({ horizon, from }) => (from === undefined ? sayHorizon(horizon, terms) : ""),
    ({ changes }) => changes.map((change) => sayChange(change, voice)).join("; "),
  ];
  const telling = details.filter((say) => new Set(questions.map(say)).size > 1);
  const areAlike = telling.length > 0 && new Set(questions.map((question) => sayAsked(question, voice))).size === 1;
  return questions.map(
    (question) =>
      capital(
        [!areAlike && sayAsked(question, voice), ...telling.map((say) => say(question))].filter(Boolean).join(", "),
      ) || AS_GIVEN,
  );
}

/** The title of some questions, and the changes that they share. */
export function titlesOf(
  questions: Question[],
  voice: Voice,
): Pick<Heading, "title" | "subject"> & { changes: string[] } {
  const [first] = questions as [Question];
  const subjects = [...new Set(questions.map((question) => sayAsked(question, voice)))];
  const terms = termsOf(voice);
  const whens = new Set(
    questions.map(({ from, horizon }) =>
      from === undefined ? sayHorizon(horizon, terms) : `${terms.life} by ${terms.life}`,
    ),
  );
  const changesOf = ({ changes }: Question) => changes.map((change) => sayChange(change, voice));
  const statistics = new Set(questions.map(sayStatistic));
  return {
    title: subjects.join("; ") + (whens.size === 1 ? `, ${[...whens][0]}` : ""),
    subject:
      subjects.length === 1
        ? subjects[0]!
        : statistics.size === 1 && first.statistic !== "distribution"
          ? capital(sayStatistic(first))
          : "Value",
    changes: changesOf(first).filter((change) => questions.every((question) => changesOf(question).includes(change))),
  };
}

/** "Dies, by points of luck". A short first word may be a name, and keeps its capital. */
export const sayBy = (title: string, settings: string[]): string =>
  settings.length > 0
    ? `${title}, by ${listing(settings.map((label) => (/^\p{L}{3}/u.test(label) ? uncapital(label) : label)))}`
    : title;

async function askOf(
  system: System,
  name: string,
  questions: Question[],
  options: QuestionFigureOptions,
): Promise<Asked[]> {
  const voice = voiceOfRules(system);
  const axes = axesOf(system, options.over ?? [], questions);
  const lengths = questions.map((question) => horizonsOf(question)?.length ?? 1);
  if (countPoints(axes) * questions.length > MOST.curves || countPoints(axes) * sum(lengths) > MOST.points)
    refuse(
      `A chart can hold ${MOST.curves} curves and ${grouped(MOST.points)} answers for each system.`,
      undefined,
      "Take bigger steps, as in `0..100:5`.",
    );
  const points = everyPoint(axes);
  const results = await answerPoints(system, questions, axes, points, { mostValues: MOST_VALUES, ...options });
  const labels = sayQuestions(questions, voice);
  return results.flatMap((result, index) => {
    const settings = settingsAt(axes, points[index]!);
    const answers = answersOf(result, printSettings(settings));
    const said = Object.entries(settings).map(([setting, value]) =>
      axes.length === 1 && typeof value === "string"
        ? capital(sayCode(value, voice))
        : `${sayName(setting, voice)} ${sayCode(String(value), voice)}`,
    );
    const [first = ""] = Object.values(settings);
    const x = typeof first === "number" || !first ? first : capital(sayCode(first, voice));
    return lengths.map((length, at) => ({
      parts: { system: name, settings: said, question: labels[at]! },
      x,
      answers: answers.splice(0, length),
    }));
  });
}

/** Each one's label, from the parts in which they differ. The first `skipped` settings are left to an axis. */
function labelsOf(asked: Asked[], skipped: number, otherwise: string): string[] {
  const all = asked.map(({ parts }) => [parts.system, ...parts.settings.slice(skipped), parts.question]);
  const differs = all[0]!.map((first, at) => all.some((parts) => parts[at] !== first));
  return all.map((parts) => parts.filter((_, at) => differs[at]).join("; ") || otherwise);
}

/** A line for each system, each question and each value of a setting. At one horizon, the first setting is the axis. */
export async function questionFigure(
  systems: readonly System[],
  given: Question[],
  options: QuestionFigureOptions = {},
): Promise<Figure> {
  checkOptions(options);
  const { over = [], lives } = options;
  const questions = given.map((question) =>
    widened(question, systems.length * given.length === 1 && over.length === 0, lives),
  );
  const { names, common } = namesOf(systems);
  const asked: Asked[] = [];
  for (const [index, system] of systems.entries())
    asked.push(...(await askOf(system, names[index]!, questions, options)));

  const voice = voiceOfRules(systems[0]!);
  const { changes, ...titled } = titlesOf(questions, voice);
  const moved = axesOf(systems[0]!, over, questions).map(({ name }) => sayName(name, voice));
  const seriesLabel =
    [systems.length > 1 && "Rules", ...moved, questions.length > 1 && "Question"].filter(Boolean).join(", ") ||
    undefined;
  const heading = {
    id: "question",
    ...titled,
    title: sayBy(titled.title, moved),
    seriesLabel,
    subtitle: (common ? titleWith(common, changes) : changes.join("; ")) || undefined,
  };
  const isAlongSetting =
    over.length > 0 && asked.every(({ answers }) => answers.length === 1 && answers[0]!.statistic !== "distribution");
  const labels = labelsOf(asked, Number(isAlongSetting), titled.subject);
  const figure = answersFigure(
    asked.map(({ answers }, at) => ({ label: labels[at]!, answers })),
    heading,
    options,
  );
  if (!isAlongSetting) return needSomething(figure);
  const series = [...groupedBy(asked.keys(), (at) => labels[at]!)].map(([label, own]) => ({
    label,
    points: own.map((at) => pointOf(asked[at]!.x, asked[at]!.answers[0]!)),
  }));
  return needSomething({
    ...figure,
    kind: asked.every(({ x }) => typeof x === "number") ? "lines" : "bars",
    xLabel: moved[0]!,
    seriesLabel: undefined,
    series,
  });
}
