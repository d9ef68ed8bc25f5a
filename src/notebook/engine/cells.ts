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
import type { System } from "../../system/system.js";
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

/** Works it out afresh with more and more souls, until a draft rolls none. */
async function inDrafts(
  { souls: most }: Dice,
  context: JobContext<Shown>,
  draw: (souls: number, onCells: (done: number, of: number) => void) => Promise<Shown & { isRolled: boolean }>,
): Promise<Shown> {
  const drafts = draftsUpTo(most);
  for (let draft = 0; ; draft++) {
    const onCells = (done: number, of: number) => context.tell({ progress: (draft + done / of) / drafts.length });
    const { isRolled, ...value } = await draw(drafts[draft]!, onCells);
    if (!isRolled || draft === drafts.length - 1) return value;
    context.tell({ value });
    await yieldToEvents(context.options.signal);
  }
}

/** The rules with none of these variants, and then with each by itself. As everywhere, settings come after variants. */
function showAcross(
  reader: Reader,
  scenario: Scenario,
  cell: CellOf<"question">,
  dice: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  const compared = new Set(cell.variants!.map(keyOf));
  const others = scenario.variants.filter((name) => !compared.has(keyOf(name)));
  const systemWith = (...more: string[]) => reader.systemOf({ ...scenario, variants: [...others, ...more] });
  const variants = [...compared].flatMap((key) => systemWith().rules.variants.get(key) ?? []);
  const systems = [systemWith(), ...variants.map(({ name }) => systemWith(name.text))];
  const remarks = variants.flatMap(({ title, settings }) =>
    settings
      .filter((one) => scenario.settings.some(([moved]) => keyOf(moved) === one.name.key))
      .map((one) => `The control for \`${one.name.text}\` overrides what “${title}” sets.`),
  );
  const question = { ...questionOf(cell, dice), isBare: false };
  return inDrafts(dice, context, async (souls) => {
    const figure = await questionFigure(systems, [question], { ...dice, ...context.options, souls });
    const isRolled = figure.series.some(({ points }) => points.some(({ low }) => low !== undefined));
    return { figures: [figure], remarks, isRolled };
  });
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

const showSweep = (system: System, cell: CellOf<"sweep">, dice: Dice, context: JobContext<Shown>): Promise<Shown> =>
  inDrafts(dice, context, async (souls, onCells) => {
    const found = await sweep(system, cell.question, {
      ...dice,
      ...context.options,
      souls,
      onCells,
      over: axesOf(cell),
    });
    const isRolled = found.answers.some(({ method }) => method !== "exact");
    return { figures: [sweepFigure(wordSweep(found, subtitleOf(system)))], isRolled };
  });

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
        ? showAcross(reader, scenario, cell, dice, context)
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
