import type { Answer } from "../../answer/answer.js";
import { batchesFor, parseQuestions } from "../../answer/ask.js";
import { trace } from "../../answer/trace.js";
import { answersFigure } from "../../figures/answers.js";
import { questionFigure, titlesOf } from "../../figures/question.js";
import { isMade } from "../../figures/system/survey.js";
import { sweepFigure } from "../../figures/tuning.js";
import { horizonsOf } from "../../language/build-question.js";
import { refuse } from "../../language/diagnostic.js";
import type { Question } from "../../language/syntax.js";
import { subtitleOf, titleWith, voiceOfRules } from "../../output/in-force.js";
import { wordSweep } from "../../output/tuning.js";
import { keyOf } from "../../language/words.js";
import { type System, vary } from "../../system/system.js";
import { grouped } from "../../text/numbers.js";
import { termsOf } from "../../text/words.js";
import { sweep } from "../../tune/sweep.js";
import { tune } from "../../tune/tune.js";
import { type CellOf, MOST, type Scenario } from "../notebook.js";
import type { Dice, Job, Shown } from "./jobs.js";
import { showPart } from "./parts.js";
import type { Reader } from "./scenario.js";
import { draftsUpTo, type JobContext, sharpen, yieldToEvents } from "./sharpen.js";

function showAnswers(system: System, asked: Question, answers: Answer[]): Shown {
  const last = answers.at(-1)!;
  const { changes, ...titled } = titlesOf([asked], voiceOfRules(system));
  if (last.statistic === "distribution" ? !answers.some(isMade) : asked.from === undefined)
    return { figures: [], tiles: [{ label: titled.title, answer: last }] };
  const heading = { id: "question", ...titled, subtitle: titleWith(subtitleOf(system), changes) };
  return { figures: [answersFigure([{ label: titled.subject, answers }], heading)] };
}

function questionOf(cell: CellOf<"question">, dice: Dice): Question {
  const typed = parseQuestions([cell.question])[0]!;
  if (cell.byLife && typed.horizon === "ever")
    refuse("`ever` has one answer, so it cannot be drawn life by life.", undefined, "Take out one or the other.");
  const last = Number(typed.horizon) > 1 ? Number(typed.horizon) : dice.lives;
  const question = cell.byLife && typed.from === undefined ? { ...typed, from: 1, horizon: last } : typed;
  if (question.from !== undefined && last > MOST.lives)
    refuse(`A chart can follow at most ${grouped(MOST.lives)} lives.`);
  return question;
}

/** The rules with none of these variants, and then with each by itself. A variant overrides the sliders that it sets. */
function systemsAcross(reader: Reader, scenario: Scenario, names: string[]): System[] {
  const isNamed = (name: string, some: string[]) => some.some((one) => keyOf(one) === keyOf(name));
  const others = scenario.variants.filter((name) => !isNamed(name, names));
  const plain = reader.systemOf({ ...scenario, variants: others });
  const variants = names.filter((name) => plain.rules.variants.has(keyOf(name)));
  return [plain, ...variants.map((name) => vary(plain, { variants: [name] }))];
}

async function showAcross(
  systems: System[],
  question: Question,
  dice: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  let value: Shown = { figures: [] };
  const drafts = draftsUpTo(dice.souls);
  for (const [draft, souls] of drafts.entries()) {
    const figure = await questionFigure(systems, [{ ...question, isBare: false }], {
      ...dice,
      ...context.options,
      souls,
    });
    value = { figures: [figure] };
    if (!figure.series.some(({ points }) => points.some(({ low, high }) => low !== high))) break;
    context.tell({ value, progress: (draft + 1) / drafts.length });
    await yieldToEvents(context.options.signal);
  }
  return value;
}

async function showQuestion(
  system: System,
  question: Question,
  dice: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  const horizons = horizonsOf(question);
  const options = { ...dice, ...context.options, ...(horizons && { fractions: false }) };
  const { batch } = batchesFor(system, [{ question, horizons }], options)[0]!;
  let value: Shown = { figures: [] };
  for await (const { answers, progress } of sharpen(batch, 1, dice.souls, context.options.signal)) {
    value = showAnswers(system, question, answers[0]!);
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
    value = { figures: [sweepFigure(wordSweep(found, subtitleOf(system)))] };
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
    remarks: [
      `None of ${grouped(story.soul)} ${termsOf(system.rules).trials} met the condition. A question can tell whether any could.`,
    ],
  };
}

export async function showCell(
  reader: Reader,
  { scenario, cell, dice }: Job<"cell">,
  context: JobContext<Shown>,
): Promise<Shown> {
  // Loaded late, so that a worker starts sooner.
  const tools = () => import("./tools.js");
  if (cell.kind === "dice") return (await tools()).showDice(cell, dice, context);
  const system = reader.systemOf(scenario);
  switch (cell.kind) {
    case "report":
      return showPart(system, cell.part, dice, context);
    case "question":
      return cell.variants?.length
        ? showAcross(systemsAcross(reader, scenario, cell.variants), questionOf(cell, dice), dice, context)
        : showQuestion(system, questionOf(cell, dice), dice, context);
    case "play":
      return (await tools()).showPlay(system, cell);
    case "table":
      return (await tools()).showTables(system, cell, dice, context);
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
