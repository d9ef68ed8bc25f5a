import { curves, parseQuestions } from "../../answer/ask.js";
import { questionOf } from "../../language/build-question.js";
import { refuse, suggestOneOf } from "../../language/diagnostic.js";
import type { Labelled, Question } from "../../language/syntax.js";
import { keyOf } from "../../language/words.js";
import { catalogueOf } from "../../system/catalogue.js";
import { outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { sayLives, termsOf } from "../../text/words.js";
import { type Figure, needSomething } from "../figure.js";
import { questionFigure, type QuestionFigureOptions } from "../question.js";
import { settingFigures, variantFigures } from "./effects.js";
import { endingsFigure, endingsOf } from "./endings.js";
import { fateFigure, fatesFigure, markFigure, marksFigure, survivalFigure } from "./fates.js";
import { partyFigures, surveyParty } from "./party.js";
import { driftFigure, recordDriftFigure, recordFigure, spreadFigure } from "./quantities.js";
import { figureCatalogue, type FigureOptions, happens, type Subjects, survey } from "./survey.js";

type Maker = [name: string, make: () => Promise<Figure>];

/** Every figure that can be asked for. The rules' own names come first, so they win. */
function makersOf(system: System, options: FigureOptions): Maker[] {
  const outline = outlineOf(system);
  const { soul } = termsOf(system.rules);
  const look = (only: Partial<Subjects> = {}) =>
    survey(system, options, { marks: [], states: [], records: [], ...only });
  const nothing = (why: string) => refuse(`There is nothing to draw: ${why}.`);
  const each = <T extends Labelled>(all: T[], suffix: string, make: (one: T, index: number) => Promise<Figure>) =>
    all.map((one, index): Maker => [one.name + suffix, () => make(one, index)]);
  const ofState = (draw: typeof driftFigure) => async (state: Subjects["states"][number]) => {
    const found = await look({ states: [state] });
    return draw(found, found.states[0]!);
  };
  const survival = async () => survivalFigure(await look());
  const variants = async (index: number) =>
    (await variantFigures(system, await look(outline), outline.variants, options))[index] ??
    nothing("no variant moves a number that this figure shows");

  return [
    ...each(outline.fates, "", async (_, index) => {
      const found = await look();
      return fateFigure(found, found.fates[index]!);
    }),
    ...each(outline.marks, "", async (mark) => {
      const found = await look({ marks: [mark] });
      const { marks } = catalogueOf({ ...outline, marks: [mark] }, { marks: "last", lists: "sum" });
      return markFigure(found, found.marks[0]!, (await curves(system, [questionOf("chance", marks[0]!)], options))[0]!);
    }),
    ...each(outline.states, "", ofState(driftFigure)),
    ...each(outline.records, "", async (record) => {
      const found = await look({ records: [record] });
      const made = found.records[0]!;
      return recordFigure(
        found,
        made,
        made.first ??
          nothing(
            `${made.isRolled ? `too few simulated ${found.terms.souls} record` : `no ${found.terms.soul} records`} \`${record.name}\` in ${sayLives(found.lives, found.terms)}`,
          ),
      );
    }),
    ["survival", survival],
    ["alive", survival],
    ["fates", async () => fatesFigure(await look())],
    [
      "endings",
      async () =>
        outline.fates.length > 0
          ? endingsFigure(system, await endingsOf(system, options))
          : nothing(`these rules have no fate, so no ${soul} ever ends`),
    ],
    [
      "marks",
      async () => {
        const found = await look({ marks: outline.marks });
        return found.marks.some(happens) ? marksFigure(found) : nothing(`no ${soul} is marked`);
      },
    ],
    ...(outline.party ? ["party-left", "party-bereft", "party-losses"] : []).map((id): Maker => [
      id,
      async () =>
        partyFigures(await surveyParty(system, options)).find((figure) => figure.id === id) ??
        nothing("that number never changes"),
    ]),
    ...["variants", "variants-2", "variants-3"].map((name, index): Maker => [name, () => variants(index)]),
    ...each(
      outline.settings.filter(({ offers }) => offers.length > 1),
      "",
      async (setting) =>
        (await settingFigures(system, await look(outline), [setting], options))[0] ??
        nothing(`\`${setting.name}\` was not seen to move any number`),
    ),
    ...each(outline.states, "-spread", ofState(spreadFigure)),
    ...each(
      outline.records.filter(({ choices }) => !choices),
      "-mean",
      async (record) => {
        const found = await look({ records: [record] });
        return recordDriftFigure(found, found.records[0]!);
      },
    ),
  ];
}

/** One figure, by the name of a fate, mark, state, record or setting, or by its id in a report. */
async function namedFigure(system: System, name: string, options: FigureOptions = {}): Promise<Figure> {
  const makers = makersOf(system, options);
  const maker = makers.find(([known]) => keyOf(known) === keyOf(name));
  const names = [...new Set(["survival", "fates", ...makers.map(([known]) => known)])];
  if (!maker) refuse(`There is no figure called \`${name}\`.`, undefined, suggestOneOf(name, names));
  return needSomething(await maker[1]());
}

/** The question behind a figure's name, for those that are one curve. */
function questionNamed(system: System, name: string): Question {
  const { alive, fates, marks, states, records } = figureCatalogue(outlineOf(system));
  const key = keyOf(name);
  const subject =
    [...fates, ...marks, ...states, ...records].find((one) => keyOf(one.name) === key) ??
    (["survival", "alive"].includes(key) ? alive : undefined);
  if (!subject)
    refuse(
      `\`${name}\` is not one curve, so it cannot be drawn for several systems or settings.`,
      undefined,
      'Name a fate, mark, state or record, or ask a question, as in "chance(alive) after 1..10".',
    );
  const statistic =
    subject.holds === "choice" || subject.kind === "record"
      ? "distribution"
      : subject.holds === "number"
        ? "mean"
        : "chance";
  return { ...questionOf(statistic, subject), isBare: true };
}

/** Questions, or the names of figures, for one system or several. */
export async function anyFigure(
  systems: readonly System[],
  texts: readonly string[],
  options: QuestionFigureOptions = {},
): Promise<Figure> {
  const [system] = systems;
  if (!system || texts.length === 0) refuse("A chart needs a system, and a question or the name of a figure.");
  const isName = (text: string) => !text.includes("(");
  const isCumulative = options.atLeast || options.atMost;
  if (systems.length * texts.length === 1 && isName(texts[0]!) && !options.over?.length && !isCumulative)
    return namedFigure(system, texts[0]!, options);
  const questions = texts.map((text) => {
    if (!isName(text)) return parseQuestions([text])[0]!;
    const question = questionNamed(system, text);
    return isCumulative ? { ...questionOf("distribution", question), isBare: true } : question;
  });
  return questionFigure(systems, questions, options);
}
