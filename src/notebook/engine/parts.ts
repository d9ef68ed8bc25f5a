import type { Answer } from "../../answer/answer.js";
import { odds } from "../../answer/odds.js";
import type { Figure } from "../../figures/figure.js";
import { ALIVE_COLOR } from "../../figures/palette.js";
import { settingFigures, variantFigures } from "../../figures/system/effects.js";
import { endingsFigure, endingsOf } from "../../figures/system/endings.js";
import { fatesFigure, marksFigure, survivalFigure } from "../../figures/system/fates.js";
import { recordFigures, stateFigures } from "../../figures/system/main.js";
import { partyFigures, surveyParty } from "../../figures/system/party.js";
import { sayConstant } from "../../figures/system/quantities.js";
import {
  type FigureOptions,
  happens,
  sayIdle,
  sayListed,
  sayUnmade,
  type Subjects,
  survey,
  type Survey,
} from "../../figures/system/survey.js";
import { wordAnswer } from "../../output/answers.js";
import { labelOf } from "../../output/glance.js";
import { outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { sayLives, type Terms, termsOf } from "../../text/words.js";
import type { Part } from "../notebook.js";
import type { Dice, Shown } from "./jobs.js";
import { draftsUpTo, type JobContext, yieldToEvents } from "./sharpen.js";

// The report's figures. Each is asked just as `bardo chart` asks it, so that the same seed gives the same numbers.

/** As in a report, the parts that run the rules many times over, or for very long, roll fewer souls. */
const FEWER_SOULS = 20_000;
const COSTLY: Part[] = ["endings", "settings", "variants"];

/** One share of a part, which is worked out again with more souls unless it rolled none. */
type Piece = (options: FigureOptions) => Promise<Shown & { isRolled?: boolean }>;

const anyRolled = (answers: Answer[]) => answers.some(({ method }) => method === "simulated");

function isRolled({ alive, fates, marks, states, records }: Survey): boolean {
  return (
    records.some((record) => record.isRolled) ||
    anyRolled([
      ...alive,
      ...[...fates, ...marks].flatMap(({ curve }) => curve),
      ...states.flatMap(({ spread, middle }) => [...spread, ...middle]),
      ...records.flatMap(({ first, means }) => (first ? [first, ...means] : means)),
    ])
  );
}

function piecesOf(system: System, part: Part, lives: number): Piece[] {
  const outline = outlineOf(system);
  const terms = termsOf(system.rules);
  const within = `in ${sayLives(lives, terms)}`;
  const surveyed =
    (only: Partial<Subjects>, show: (found: Survey) => Shown): Piece =>
    async (options) => {
      const found = await survey(system, options, { marks: [], states: [], records: [], ...only });
      return { ...show(found), isRolled: isRolled(found) };
    };
  let whole: Promise<Survey> | undefined;
  const effects =
    (subject: string, draw: (found: Survey, options: FigureOptions) => Promise<(Figure | undefined)[]>): Piece =>
    async (options) => {
      const found = await (whole ??= survey(system, options));
      const figures = (await draw(found, options)).filter((figure) => figure !== undefined);
      const remarks = figures.length > 0 ? [] : [`${sayIdle(found)}: ${subject}.`];
      return { figures, remarks };
    };
  const ifAny = (some: unknown[], piece: Piece) => (some.length > 0 ? [piece] : []);

  switch (part) {
    case "fates":
      return [
        ...ifAny(
          outline.fates,
          surveyed({}, (found) => ({
            tiles: [{ label: terms.alive, color: ALIVE_COLOR, curve: found.alive }, ...found.fates].map(
              ({ label, color, curve }) => ({ label, color, answer: curve[lives]! }),
            ),
            figures: [survivalFigure(found), ...(found.fates.some(happens) ? [fatesFigure(found)] : [])],
          })),
        ),
        ...ifAny(outline.party ? outline.fates : [], async (options) => {
          const found = await surveyParty(system, options);
          return { figures: partyFigures(found), isRolled: anyRolled(Object.values(found.curves).flat()) };
        }),
      ];
    case "endings":
      return ifAny(outline.fates, async (options) => ({
        figures: [endingsFigure(system, await endingsOf(system, options))],
      }));
    case "states":
      return outline.states.map((state) =>
        surveyed({ states: [state] }, (found) => {
          const remarks = [sayConstant(found.states[0]!)]
            .filter((remark) => remark !== undefined)
            .map((remark) => `${remark}.`);
          return { figures: stateFigures(found), remarks };
        }),
      );
    case "marks":
      return ifAny(
        outline.marks,
        surveyed({ marks: outline.marks }, (found) => ({
          figures: found.marks.some(happens) ? [marksFigure(found)] : [],
          remarks: [
            sayListed(
              `${isRolled(found) ? "Not seen" : "Never"} ${within}`,
              found.marks.filter((mark) => !happens(mark)),
            ),
          ].filter(Boolean),
        })),
      );
    case "records":
      return outline.records.map((record) =>
        surveyed({ records: [record] }, (found) => ({
          figures: recordFigures(found),
          remarks: found.records[0]!.first ? [] : [sayListed(sayUnmade(found.records, found), [record])],
        })),
      );
    case "settings":
      return outline.settings
        .filter(({ offers }) => offers.length > 1)
        .map((one) => effects(`“${one.label}”`, (found, all) => settingFigures(system, found, [one], all)));
    case "variants":
      return ifAny(
        outline.variants,
        effects("the variants", (found, options) => variantFigures(system, found, outline.variants, options)),
      );
    case "glance":
      return [
        async (options) => {
          const answers = (await odds(system, options)).map(wordAnswer);
          const rows = answers.map((answer) => ({
            label: labelOf(answer) + (answer.statistic === "mean" ? ", mean" : "") + asideOn(answer, terms),
            answer,
          }));
          return { figures: [], rows, remarks: [`After ${sayLives(lives, terms)}.`], isRolled: anyRolled(answers) };
        },
      ];
  }
}

function asideOn({ kind, population }: Answer, { life, theLiving }: Terms): string {
  if (kind === "mark") return ", at least once";
  if (kind === "record") return ` in the last ${life}`;
  return population.isLiving ? ` among ${theLiving}` : "";
}

/** Drafts every piece with few souls, then sharpens those that were simulated. */
export async function showPart(system: System, part: Part, dice: Dice, context: JobContext<Shown>): Promise<Shown> {
  const pieces = piecesOf(system, part, dice.lives);
  const found: Awaited<ReturnType<Piece>>[] = [];
  const together = (): Shown => ({
    figures: found.flatMap(({ figures }) => figures),
    tiles: found.flatMap(({ tiles = [] }) => tiles),
    rows: found.flatMap(({ rows = [] }) => rows),
    remarks: found.flatMap(({ remarks = [] }) => remarks),
    isPartial: found.length < pieces.length,
  });
  const drafts = COSTLY.includes(part) ? [Math.min(dice.souls, FEWER_SOULS)] : draftsUpTo(dice.souls);
  for (const [draft, souls] of drafts.entries())
    for (const [index, piece] of pieces.entries()) {
      if (found[index]?.isRolled === false) continue;
      if (found.length > 0) {
        context.tell({ value: together(), progress: (draft + index / pieces.length) / drafts.length });
        await yieldToEvents(context.options.signal);
      }
      found[index] = await piece({ ...dice, ...context.options, souls });
    }
  return together();
}
