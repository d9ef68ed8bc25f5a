import { dice as oddsOfDice } from "../../answer/dice.js";
import { bestPlay } from "../../answer/play/best-play.js";
import { diceFigure } from "../../figures/dice.js";
import { refuse, textAt } from "../../language/diagnostic.js";
import { parseAim, parseWhole } from "../../language/parse-question.js";
import { decisionsOf } from "../../language/syntax.js";
import { keyOf } from "../../language/words.js";
import { sayName } from "../../output/describe.js";
import { wordDice } from "../../output/dice.js";
import { voiceOfRules } from "../../output/in-force.js";
import { wordPlay } from "../../output/play.js";
import { sourcesWithUsually } from "../../play/thumb/paste.js";
import type { System } from "../../system/system.js";
import { tablesOf } from "../../table/table.js";
import { uncapital } from "../../text/words.js";
import type { CellOf } from "../notebook.js";
import type { Dice, Shown } from "./jobs.js";
import type { JobContext } from "./sharpen.js";

// The cells that stand for `bardo dice`, `bardo play` and `bardo table`.

const MOST_ROLLS = 16;

export async function showDice(
  { rolls, side }: CellOf<"dice">,
  { souls, seed, method }: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  const expressions = [
    ...new Set(
      rolls
        .split(/[\n;]/)
        .map((roll) => roll.trim())
        .filter(Boolean),
    ),
  ];
  if (expressions.length > MOST_ROLLS) refuse(`One chart can hold ${MOST_ROLLS} rolls.`);
  const all = (await oddsOfDice(expressions, { souls, seed, method, ...context.options, fractions: false })).map(
    wordDice,
  );
  return {
    figures: [diceFigure(all, side === "exactly" ? {} : { [side]: true })],
    remarks: all.map(({ expression, summary }) => `\`${expression}\`: ${uncapital(summary)}`),
  };
}

export function showPlay(system: System, { aim }: CellOf<"play">): Shown {
  const voice = voiceOfRules(system);
  const play = wordPlay(bestPlay(system, parseWhole(aim, "aim", parseAim)), (name) => `“${sayName(name, voice)}”`);
  const thumbs = new Map(play.decisions.map(({ name, usually }) => [keyOf(name), usually]));
  const changed = decisionsOf(system.rules).filter(
    ({ name, usually }) => thumbs.get(name.key) !== textAt(usually.place),
  );
  const isOwn = changed.every(({ place }) => place.file === system.rules.sources[0]!.file);
  const adopted = changed.length > 0 && isOwn ? sourcesWithUsually(system, thumbs)[0]!.text : undefined;
  const remarks = isOwn
    ? []
    : ["A decision is in a file that these rules extend, so its rule of thumb has to be pasted there."];
  return { figures: [], play: { ...play, adopted }, remarks };
}

export async function showTables(
  system: System,
  cell: CellOf<"table">,
  { lives, ...dice }: Dice,
  context: JobContext<Shown>,
): Promise<Shown> {
  const { collapse, question, die, keepRare } = cell;
  const collapsing = collapse && { collapse: question.trim() || (true as const), die, keepRare, lives };
  return { figures: [], tables: await tablesOf(system, { ...dice, ...context.options, ...collapsing }) };
}
