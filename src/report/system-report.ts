import { curves } from "../answer/ask.js";
import { checkOptions, DEFAULTS } from "../answer/options.js";
import type { Story } from "../answer/story.js";
import { trace } from "../answer/trace.js";
import { BUDGETS } from "../exact/costs.js";
import { saysSomething } from "../figures/figure.js";
import { type Endings, endingsFigure, endingsOf } from "../figures/system/endings.js";
import { fatesFigure, marksFigure, survivalFigure } from "../figures/system/fates.js";
import { recordFigures, stateFigures } from "../figures/system/main.js";
import { partyFigures, surveyParty } from "../figures/system/party.js";
import { sayConstant } from "../figures/system/quantities.js";
import { type FigureOptions, happens, sayListed, sayUnmade, survey, type Survey } from "../figures/system/survey.js";
import { questionOf } from "../language/build-question.js";
import { BardoError } from "../language/diagnostic.js";
import { subtitleOf } from "../output/in-force.js";
import { type Outline, outlineOf } from "../system/outline.js";
import type { System } from "../system/system.js";
import { grouped } from "../text/numbers.js";
import { counting, sayLives, type Terms, withArticle } from "../text/words.js";
import { choiceBlocks } from "./choices.js";
import { headlines } from "./headlines.js";
import { horizonFor } from "./horizon.js";
import { baseName } from "./listing.js";
import type { Block, Page } from "./page.js";
import { beyond, inForceBlock, settingBlocks, tableBlocks, variantBlocks } from "./settings.js";

/** Beyond these, a page would be too slow to make and too long to read. `bardo chart` draws the rest. */
const MOST = {
  about: 30,
  states: 12,
  records: 16,
  marks: 60,
  sources: 3,
  storyLives: 8,
};
/** The steps of the rules that one simulation may take, and the soul counts to choose from. */
const STEPS = 50e6;
const SOULS = [100_000, 50_000, 20_000, 10_000, 5_000, 2_000];
const WIDE = { value: 2_000, souls: 10_000 };
/** Rules with more than this have headlines enough without the mean number of lives. */
const FEW_STATES = 6;
const LONG_RUN_LIVES = 200;

/** By the length of a sample life, never by a clock, so that the page is the same on every machine. */
function soulsFor({ lives: told }: Story, lives: number): number {
  const steps = lives * Math.max(...told.map(({ events }) => events.length));
  // Large numbers seldom repeat, so each soul adds a value of its own to count.
  const isWide = told.some(({ states }) =>
    Object.values(states)
      .flat()
      .some((value) => Math.abs(Number(value)) > WIDE.value),
  );
  return SOULS.find((souls) => souls * steps <= STEPS && (!isWide || souls <= WIDE.souls)) ?? SOULS.at(-1)!;
}

const sayParty = ({ seats, recruits }: NonNullable<Outline["party"]>, { souls }: Terms) =>
  `The party has ${counting(seats, "seat")}. A figure about ${souls} is the average over the seats${recruits ? ", each with whoever holds it at the time" : ""}.`;

/** Whether the long run has more than one way to go. */
const isInDoubt = ({ never, fates }: Endings) =>
  [never, ...fates.map(({ answer }) => answer)].filter(({ value }) => value !== 0).length > 1;

/** The report on one system. */
export async function systemReport(system: System, given: FigureOptions = {}): Promise<Page> {
  checkOptions(given);
  const outline = outlineOf(system);
  const story = trace(system, { seed: given.seed, lives: Math.min(given.lives ?? Infinity, MOST.storyLives) });
  const souls = given.souls ?? soulsFor(story, given.lives ?? DEFAULTS.lives);
  // With the report's own soul counts, each piece of work is done before another thread could warm up.
  const workers = given.souls === undefined ? undefined : given.workers;
  const fewer = { ...given, workers, souls: given.souls ?? souls / 5 };
  const { endings, trouble } = await longRun(system, outline, fewer);
  const limit = (work: number) => (given.method === "exact" ? given.work : (given.work ?? work));
  const options = {
    ...given,
    workers,
    souls,
    lives: given.lives ?? (await horizonFor(system, outline, endings, { ...fewer, work: limit(BUDGETS.report) })),
    work: limit(BUDGETS.report),
  };
  const forEachValue = { ...fewer, work: limit(BUDGETS.reportPerSetting) };
  const found = await survey(system, options, {
    marks: outline.marks.slice(0, MOST.marks),
    states: outline.states.slice(0, MOST.states),
    records: outline.records.slice(0, MOST.records),
  });
  const canEnd = found.fates.some(happens);
  const isChecked = canEnd && found.alive[0]!.method === "exact";
  const rolled = isChecked
    ? await curves(system, [questionOf("chance", found.catalogue.alive)], { ...options, method: "simulate" })
    : [];
  const [summary, ...about] = outline.about.slice(0, MOST.about);
  const { terms } = found;
  const within = `in ${sayLives(found.lives, terms)}`;
  const party = await surveyParty(system, options);
  const statesThat = (areShared: boolean) => ({
    ...found,
    states: found.states.filter(({ spread }) => (spread[0]!.population.of === "parties") === areShared),
  });
  const unseen = (some: Survey["marks"]) =>
    sayListed(some.every(({ curve }) => curve[0]!.method === "exact") ? `Never ${within}` : `Not seen ${within}`, some);
  const [survival, longRunFigure] = [
    canEnd ? survivalFigure(found, rolled[0]) : undefined,
    endings && isInDoubt(endings) ? endingsFigure(system, endings) : undefined,
  ];
  const ofParty = partyFigures(party);
  const lead =
    ofParty.at(-1) ??
    survival ??
    [...stateFigures(found), ...recordFigures(found), ...(found.marks.some(happens) ? [marksFigure(found)] : [])][0];
  const unmade = found.records.filter(({ first }) => !first);

  return {
    name: baseName(system.name).replace(/\.rules(?=@|$)/i, ""),
    title: subtitleOf(system),
    notebook: { systems: [system], lives: found.lives, seed: given.seed, souls: given.souls, method: given.method },
    lead,
    summary:
      summary ?? `What becomes of ${withArticle(terms.trial)} under these rules, over ${sayLives(found.lives, terms)}.`,
    opening: [
      inForceBlock(system, outline),
      { facts: headlines(found, endings, party) },
      ...trouble,
      ...about,
      { flag: "Assumed", text: outline.assumptions.slice(0, MOST.about) },
      Math.max(outline.about.length, outline.assumptions.length) > MOST.about
        ? "The rules say more about themselves, which is left out for length."
        : "",
    ],
    sections: [
      {
        heading: "The party",
        blocks: outline.party ? [sayParty(outline.party, terms), ...ofParty, ...stateBlocks(statesThat(true))] : [],
      },
      { heading: "Survival", blocks: [survival ?? ""] },
      {
        heading: `How ${terms.souls} end`,
        blocks: [
          canEnd ? fatesFigure(found) : "",
          longRunFigure ?? "",
          canEnd ? unseen(found.fates.filter((fate) => !happens(fate))) : "",
        ],
      },
      {
        heading: `How ${terms.souls} change`,
        blocks: [...stateBlocks(statesThat(false)), beyond(outline.states, MOST.states)],
      },
      {
        heading: "Marks",
        blocks: found.marks.some(happens)
          ? [
              marksFigure(found),
              unseen(found.marks.filter((mark) => !happens(mark))),
              beyond(outline.marks, MOST.marks),
            ]
          : [beyond(outline.marks, MOST.marks)],
      },
      {
        heading: "Records",
        blocks: [
          recordFigures(found),
          unmade.length < found.records.length || unmade.some(({ isRolled }) => isRolled)
            ? sayListed(sayUnmade(unmade, found), unmade)
            : "",
          beyond(outline.records, MOST.records),
        ],
      },
      { heading: "Choices", blocks: choiceBlocks(system, outline, found.lives) },
      { heading: "The tables", blocks: await tableBlocks(system, options) },
      { heading: "Settings", blocks: await settingBlocks(system, found, outline, forEachValue) },
      { heading: "Variants", blocks: await variantBlocks(system, found, outline, forEachValue) },
      {
        heading: `One ${terms.trial}`,
        blocks: [
          `The first ${terms.trial} rolled with seed ${story.seed}. It is an example, and need not be typical.`,
          { story, file: system.rules.sources[0]!.file },
        ],
      },
      { heading: "The rules", blocks: rulesBlocks(system) },
    ].map(({ heading, blocks }) => ({ heading, blocks: blocks.map(forPage) })),
    footnote: `Numbers are exact unless their note says that they are simulated. Simulations roll ${grouped(souls)} ${terms.trials}${
      fewer.souls === souls ? "" : `, or ${grouped(fewer.souls)} for the long run and for each setting and variant`
    }, with seed ${story.seed}.`,
  };
}

/** The page's title already names the system, and a figure that says nothing is left out. */
function forPage(block: Block): Block {
  if (Array.isArray(block)) return block.filter(saysSomething).map((figure) => ({ ...figure, subtitle: undefined }));
  if (typeof block !== "object" || !("series" in block)) return block;
  return saysSomething(block) ? { ...block, subtitle: undefined } : "";
}

/** Rules that hold for the lives reported may still fail later, which the page then says. */
async function longRun(system: System, { fates, states }: Outline, options: FigureOptions) {
  try {
    const limited = { ...options, maxLives: options.maxLives ?? LONG_RUN_LIVES, workIfBounded: BUDGETS.reportBounded };
    return {
      endings: fates.length > 0 ? await endingsOf(system, limited, states.length <= FEW_STATES) : undefined,
      trouble: [],
    };
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    const { message, place } = error.diagnostics[0]!;
    const text = `${place ? `Line ${place.line}: ` : ""}${message}`;
    return { endings: undefined, trouble: [{ flag: "The long run could not be worked out", text }] };
  }
}

function stateBlocks(found: Survey): Block[] {
  const constants = found.states
    .map(sayConstant)
    .flatMap((said) => (said ? [`${said}, through ${sayLives(found.lives, found.terms)}.`] : []));
  const figuresOf = (isNumber: boolean) =>
    stateFigures({ ...found, states: found.states.filter(({ holds }) => (holds === "number") === isNumber) });
  return [figuresOf(true), figuresOf(false), constants.join(" ")];
}

function rulesBlocks({ rules: { sources } }: System): Block[] {
  return sources.flatMap((source, index) => [
    index > 0 ? "That extends these rules:" : "",
    index < MOST.sources ? { source } : "",
  ]);
}
