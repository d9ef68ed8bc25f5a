import type { Answer } from "../answer/answer.js";
import { ASSUMING } from "../output/answers.js";
import { questionIn, sayAim } from "../output/describe.js";
import { sayCounted, sayEngine, voiceOf } from "../output/numbers.js";
import { groupedBy } from "../text/lists.js";

function sayPlayed(answer: Answer): string {
  const { play, question } = answer;
  if (play?.how === "best" && play.aim !== question)
    return `, under best play for ${sayAim(questionIn(play.aim), voiceOf(answer))}`;
  return play ? `, under ${play.how} play` : "";
}

/** How these answers were computed, as a sentence. */
export function sayHow(answers: Answer[]): string {
  const rolled = answers.filter(({ method }) => method === "simulated");
  const assuming = answers.some(({ assumed }) => assumed) ? `, ${ASSUMING}` : "";
  const plays = new Set(
    [...groupedBy(answers, ({ play }) => JSON.stringify(play)).values()].map(([first]) => sayPlayed(first!)),
  );
  const play = plays.size > 1 ? ", each under its own play" : [...plays].join("");
  if (rolled.length === 0) return `Solved exactly${play}${assuming}.`;
  const how = sayEngine(rolled.reduce((fewest, one) => (one.souls! < fewest.souls! ? one : fewest)));
  const opening = rolled.length < answers.length ? `Exact where it can be, else ${how}` : `S${how.slice(1)}`;
  return `${opening}${play}; intervals are 95%${assuming}.`;
}

/** A figure's note: who is counted (by default, as in the last answer) and how it was computed. */
export function noteOn(answers: Answer[], who = answers.length > 0 ? sayCounted(answers.at(-1)!) : "nobody"): string {
  return `Counts ${who}. ${sayHow(answers)}`;
}
