import type { Answer } from "../../answer/answer.js";
import { batchesFor, parseQuestions } from "../../answer/ask.js";
import { trace } from "../../answer/trace.js";
import { type Figure, pointsByLife } from "../../figures/figure.js";
import { noteOn } from "../../figures/note.js";
import { binsOf, pointIn } from "../../figures/system/bins.js";
import { isMade, subtitleOf } from "../../figures/system/survey.js";
import { sweepFigure } from "../../figures/tuning.js";
import { printQuestion } from "../../language/build-question.js";
import { refuse } from "../../language/diagnostic.js";
import type { Question } from "../../language/syntax.js";
import { remarksOf } from "../../output/causes.js";
import type { System } from "../../system/system.js";
import { upTo } from "../../text/lists.js";
import { grouped } from "../../text/numbers.js";
import { capital, termsOf } from "../../text/words.js";
import { sweep } from "../../tune/sweep.js";
import { tune } from "../../tune/tune.js";
import { type CellOf, MOST } from "../notebook.js";
import type { Dice, Job, Shown } from "./jobs.js";
import { showPart } from "./parts.js";
import { draftsUpTo, type JobContext, sharpen } from "./sharpen.js";

const MOST_BINS = { columns: 24, rows: 16 };

function showAnswers(system: System, asked: Question, answers: Answer[], byLife: boolean): Shown {
  const last = answers.at(-1)!;
  const { question, statistic, name } = last;
  const label = last.label && last.label !== name ? `${last.label}: ${question}` : question;
  const spreads = answers.filter(isMade);
  const remarks = [...new Set(answers.flatMap(remarksOf))];
  if (statistic === "distribution" ? spreads.length === 0 : !byLife)
    return { figures: [], tiles: [{ label, answer: last }] };

  const { life, lives } = termsOf(system.rules);
  const common = {
    id: "question",
    title: byLife ? `${printQuestion(asked, false)}, ${life} by ${life}` : question,
    subtitle: subtitleOf(system),
    note: noteOn(answers),
  };
  const shares = { ...common, unit: "chance", valueLabel: "Share of those counted" } as const;
  let figure: Figure;
  if (statistic !== "distribution") {
    const unit = statistic === "chance" ? "chance" : "number";
    const series = [{ label: capital(statistic), points: pointsByLife(answers) }];
    figure = { ...common, kind: "lines", xLabel: capital(lives), valueLabel: capital(statistic), unit, series };
  } else if (byLife) {
    const series = binsOf(spreads, MOST_BINS.rows).map((bin) => ({
      label: String(bin.x),
      points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
    }));
    figure = { ...shares, kind: "heat", xLabel: capital(lives), seriesLabel: last.label ?? "Value", series };
  } else {
    const values = last.distribution!.map(({ value }) => value);
    const isWhole = values.every(Number.isInteger);
    const points = binsOf([last], MOST_BINS.columns).map((bin) => pointIn(last, bin, bin.x));
    const series = [{ label: "Chance", points }];
    figure = { ...shares, kind: isWhole ? "columns" : "bars", xLabel: last.label ?? "Value", series };
  }
  return { figures: [figure], remarks };
}

const hasFractions = ({ distribution = [] }: Answer) =>
  distribution.some(({ value }) => typeof value === "number" && !Number.isInteger(value));

async function showQuestion(
  system: System,
  cell: CellOf<"question">,
  dice: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  const question = parseQuestions([cell.question])[0]!;
  const { horizon } = question;
  if (cell.byLife && horizon === "ever")
    refuse("`ever` has one answer, so it cannot be drawn life by life.", undefined, "Take out one or the other.");
  const last = Number(horizon) > 1 ? Number(horizon) : dice.lives;
  if (cell.byLife && last > MOST.lives) refuse(`A chart can follow at most ${grouped(MOST.lives)} lives.`);
  const horizons = cell.byLife ? upTo(last + 1).slice(1) : undefined;
  const options = { ...dice, ...context.options, ...(cell.byLife && { fractions: false }) };
  const { batch } = batchesFor(system, [{ question, horizons }], options)[0]!;
  let value: Shown = { figures: [] };
  for await (const { answers, progress } of sharpen(batch, 1, dice.souls, context.options.signal)) {
    const found = answers[0]!;
    // Charts bin whole numbers, so a spread of fractions is listed instead.
    value = found.some(hasFractions)
      ? { figures: [], rows: found.map((answer) => ({ label: `After ${answer.after}`, answer })) }
      : showAnswers(system, question, found, cell.byLife);
    if (progress < 1) context.tell({ value, progress });
  }
  return value;
}

const axesOf = ({ over }: CellOf<"sweep" | "tune">) =>
  over.map(({ name, values }) => (values.trim() ? `${name}=${values}` : name));

async function showSweep(
  system: System,
  cell: CellOf<"sweep">,
  dice: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  let value: Shown = { figures: [] };
  const drafts = draftsUpTo(dice.souls);
  for (const [draft, souls] of drafts.entries()) {
    const onCells = (done: number, of: number) => context.tell({ progress: (draft + done / of) / drafts.length });
    const found = await sweep(system, cell.question, {
      ...dice,
      ...context.options,
      souls,
      onCells,
      over: axesOf(cell),
    });
    const figure = sweepFigure(found);
    const note = figure.subtitle ? `Asks ${figure.subtitle}. ${figure.note}` : figure.note;
    value = { figures: [{ ...figure, subtitle: subtitleOf(system), note }] };
    if (found.answers.every(({ method }) => method === "exact")) break;
    context.tell({ value });
  }
  return value;
}

function showStory(system: System, { until, seed }: CellOf<"story">, { lives, souls }: Dice): Shown {
  const story = trace(system, until.trim() ? { until, seed, souls } : { seed, lives });
  if (story.found) return { figures: [], story };
  return {
    figures: [],
    remarks: [`None of ${grouped(story.soul)} souls met the condition. A question can tell whether any could.`],
  };
}

export async function showCell(
  system: System,
  { cell, dice }: Job<"cell">,
  context: JobContext<Shown>,
): Promise<Shown> {
  switch (cell.kind) {
    case "report":
      return showPart(system, cell.part, dice, context);
    case "question":
      return showQuestion(system, cell, dice, context);
    case "sweep":
      return showSweep(system, cell, dice, context);
    case "story":
      return showStory(system, cell, dice);
    case "tune": {
      const onCells = (done: number, of: number) => context.tell({ progress: done / of });
      const options = { ...dice, ...context.options, onCells, over: axesOf(cell) };
      return { figures: [], tuning: await tune(system, cell.goals, options) };
    }
  }
}
