import type { Answer, Cause, Caveat, Outliving } from "../answer/answer.js";
import { grouped } from "../text/numbers.js";
import { capital, counting, type Terms, termsFor, withArticle } from "../text/words.js";

// Why an answer has no value, and what to know about one that has.

const sayOutliving = ({ alive, souls, lives }: Outliving, terms: Terms) =>
  `${grouped(alive)} of ${grouped(souls)} ${terms.trials} were ${terms.stillAlive} after ${counting(lives, terms.life, terms.lives)}`;

type Unanswered = Partial<Answer>;

function sayKnown({ low, high, distribution }: Unanswered): string {
  if (distribution) return "each chance is only bounded";
  if (low !== undefined && high !== undefined) return "it is only bounded";
  if (low === undefined && high === undefined) return "it is unknown";
  return `only ${low === undefined ? "an upper" : "a lower"} bound is known`;
}

function sayCause(cause: Cause, answer: Unanswered): string {
  const terms = termsFor(answer);
  const { soul, souls, trial, trials, lives } = terms;
  switch (cause.code) {
    case "none-rolled":
      return `None of the ${grouped(cause.souls)} ${trials} was counted: the condition is rare, or cannot hold.`;
    case "outlived":
      return `${sayOutliving(cause, terms)}, so ${sayKnown(answer)}.`;
    case "few-beyond":
      return `Too few ${souls} lie beyond this quantile to bound it.`;
    case "few-counted":
      return `Only ${cause.souls} ${souls} were counted: too few to bound a number that has no known limit.`;
    case "cannot-hold":
      return `No ${soul} is counted: the condition cannot hold${answer.after === "ever" ? " in the long run" : ""}.`;
    case "too-faint":
      return `No ${soul} is counted, or too few to work with.`;
    case "outweighed-by-cut":
      return `The ${souls} counted are so rare that those cut as rarer still could change this.`;
    case "greatest-cut":
      return "The rarest values were cut, so the greatest is not known.";
    case "periodic":
      return `${capital(trials)} that never end go round a fixed cycle, and this changes round it, so Bardo finds no limit. Ask after a number of ${lives}.`;
    case "wanders":
      return `Some ${trials} never end, and for them this may go on rising and falling, so Bardo finds no limit.`;
    case "no-limit":
      return `Bardo finds no limit: ${withArticle(trial)} may never end, and this may go on changing both ways. Ask after a number of ${lives}.`;
    case "too-close":
      return `${capital(withArticle(trial))} can last so long that options too close to tell apart could decide it. Ask after a number of ${lives}.`;
    case "too-big":
      return "It is too big to solve exactly.";
    case "infinite":
      return `The mean is infinite: some ${trials} never end, and for them this goes on ${answer.infinite === "above" ? "rising" : "falling"}.`;
  }
}

const unproved = ({ trial }: Terms) => ({
  lives: `Bardo cannot prove that every ${trial} ends, and a rare one that does not could change this.`,
  turns: "Bardo cannot prove how soon a `while` loop stops, and a rare long one could change this.",
  values: "The rules set no known limit on this, and a rare value far beyond those seen could change it.",
});

const noFraction = ({ lives }: Terms) => ({
  cut: `There is no fraction, since a loop, an exploding die or a chain of ${lives} without end was followed only until next to nothing was left.`,
  root: "There is no fraction, since an `sd` is a square root.",
  simulated: "There is no fraction, since this was simulated.",
});

function sayCaveat(caveat: Caveat, terms: Terms): string {
  switch (caveat.code) {
    case "outlived":
      return `${sayOutliving(caveat, terms)}; the interval allows for any end that they come to.`;
    case "unproved":
      return unproved(terms)[caveat.limit];
    case "needs-lives":
      return `More ${terms.trials} cannot reach the precision asked for; more ${terms.lives} might.`;
    case "soul-cap":
      return `The precision asked for was not reached: the run stopped at its cap, ${grouped(caveat.souls)} ${terms.trials}.`;
    case "no-fraction":
      return noFraction(terms)[caveat.because];
  }
}

/** Why an answer has no value, if it has none. */
export const reasonOf = (answer: Unanswered): string | undefined => answer.cause && sayCause(answer.cause, answer);

/** What else to know about an answer, if anything. */
export const noteOf = (answer: Answer): string | undefined =>
  answer.caveats?.map((caveat) => sayCaveat(caveat, termsFor(answer))).join(" ");

/** Its reason and its note, whichever it has. */
export const remarksOf = (answer: Answer): string[] =>
  [reasonOf(answer), noteOf(answer)].filter((remark) => remark !== undefined);
