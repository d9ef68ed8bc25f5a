import { bestPlay } from "../answer/play/best-play.js";
import { mentionOf, printQuestion, questionOf } from "../language/build-question.js";
import { BardoError } from "../language/diagnostic.js";
import { aimUnder } from "../language/settings.js";
import { decisionsOf, type Question } from "../language/syntax.js";
import { sayAim, sayCode, sayName, sayStatistic, type Voice } from "../output/describe.js";
import { voiceOfRules } from "../output/in-force.js";
import { waysTable, wordPlay } from "../output/play.js";
import type { Outline } from "../system/outline.js";
import type { System } from "../system/system.js";
import { capital } from "../text/words.js";
import type { Block } from "./page.js";

const MOST_AIMS = 2;

/** The aim in force and those of the variants; or else the first that is claimed; or else to stay alive. */
function aimsOf({ rules, changes }: System, outline: Outline, lives: number): Question[] {
  const played = [aimUnder(rules, changes), ...[...rules.variants.values()].map(({ aim }) => aim)].filter(
    (aim) => aim !== undefined,
  );
  if (played.length > 0) return [...new Map(played.map((aim) => [aim.text, aim])).values()];
  const claimed = rules.expectations.find(({ question }) => question.seeks && question.changes.length === 0);
  if (claimed || outline.fates.length === 0) return claimed ? [claimed.question] : [];
  const survive: Question = { ...questionOf("chance", { subject: mentionOf("alive") }, lives), seeks: "highest" };
  return [{ ...survive, text: printQuestion(survive) }];
}

function aimBlocks(system: System, aim: Question, voice: Voice): Block[] {
  try {
    const play = wordPlay(bestPlay(system, aim), (name) => `“${sayName(name, voice)}”`);
    const { head, rows } = waysTable(play);
    const thumbs = play.decisions.map(({ name, words, remarks }) => [
      sayName(name, voice),
      [words, ...remarks].join(" "),
    ]);
    return [
      {
        caption: `Playing for ${sayAim(aim, voice)}`,
        table: { head: head.with(1, capital(sayStatistic(aim))), rows },
        note: `${play.verdict} Every figure given is exact.`,
      },
      { caption: "How to play for that", table: { head: ["Decision", "Rule of thumb"], rows: thumbs, right: [] } },
    ];
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    return [{ flag: "Best play could not be worked out", text: error.diagnostics[0]!.message }];
  }
}

/** A report's section on what players choose. It is empty for rules with no decision. */
export function choiceBlocks(system: System, outline: Outline, lives: number): Block[] {
  if (decisionsOf(system.rules).length === 0) return [];
  const played = aimUnder(system.rules, system.changes);
  const voice = voiceOfRules(system);
  const rows = outline.decisions.map(({ name, usually }) => [sayName(name, voice), sayCode(usually, voice)]);
  return [
    `Players make choices under these rules. The rest of this page follows ${played ? `best play for ${sayAim(played, voice)}` : "usual play"}, but for any variant that says otherwise.`,
    {
      caption: "What is chosen",
      table: { head: ["Decision", "Usually"], rows, right: [] },
    },
    ...aimsOf(system, outline, lives)
      .slice(0, MOST_AIMS)
      .flatMap((aim) => aimBlocks(system, aim, voice)),
  ];
}
