import { type Answer, TIE } from "../answer/answer.js";
import { sayX } from "../figures/numbers.js";
import { quantileOf } from "../figures/system/bins.js";
import type { Endings } from "../figures/system/endings.js";
import type { PartySurvey } from "../figures/system/party.js";
import { constantOf, spreadsOf } from "../figures/system/quantities.js";
import {
  type Course,
  happens,
  type RecordCourse,
  type StateCourse,
  type Survey,
  termsIn,
} from "../figures/system/survey.js";
import { sayLives, type Terms, withArticle } from "../text/words.js";
import { factOf } from "./fact.js";
import type { Fact } from "./page.js";

const MOST_FACTS = 6;
/** A state is told of while at least this share is alive. */
const ENOUGH_ALIVE = 0.1;
/** A label this short can stand before its number, as in "Level 3". */
const SHORT_LABEL = /^\p{L}{1,12}$/u;

const isKnown = ({ value }: Answer) => typeof value === "number";
const sayWhen = (life: number, terms: Terms) => (life === 1 ? `the first ${terms.life}` : sayLives(life, terms));

/** The same headline, with a word before or after its number. */
const worded = ({ number, text }: Fact, say: (number: string) => string): Fact => ({ number: say(number), text });

function partyFacts({ curves, meanLeft }: PartySurvey, { lives, terms }: Survey): Fact[] {
  const [someone, everyone] = [curves["losing-someone"]?.at(-1), curves["losing-everyone"]?.at(-1)];
  if (!someone?.value || !everyone || !meanLeft) return [];
  const span = sayLives(lives, terms);
  return [
    factOf(someone, `of parties lose someone for good within ${span}`),
    factOf(everyone, `of parties lose everyone within ${span}`),
    worded(factOf(meanLeft, `are left after ${span}, on average`), (number) => `${number} ${terms.souls}`),
  ];
}

/** After the first life in which anyone ends, and after the last that leaves anyone. */
function survivalFacts({ alive, fates, terms }: Survey): Fact[] {
  if (!fates.some(happens)) return [];
  const first = Math.max(
    1,
    alive.findIndex(({ value }) => value !== 1),
  );
  const last = Math.max(
    first,
    alive.findLastIndex(({ value }) => value !== 0),
  );
  return [...new Set([first, last])].map((life) =>
    factOf(alive[life]!, `of ${terms.souls} are ${terms.stillAlive} after ${sayWhen(life, terms)}`),
  );
}

function longRunFacts({ fates, never, lives }: Endings, terms: Terms): Fact[] {
  const { soul, souls } = terms;
  const met = fates.filter(({ answer }) => answer.value);
  // Of many fates, none is singled out unless it stands apart.
  const ends = met
    .filter(({ answer }) => met.filter((other) => other.answer.value! > answer.value! - TIE).length <= 2)
    .toSorted((a, b) => b.answer.value! - a.answer.value!)
    .map(({ label, answer }) => factOf(answer, `of ${souls} end with “${label}”, sooner or later`));
  const span =
    lives && isKnown(lives)
      ? [factOf(lives, `is how long ${withArticle(soul)} lasts on average, counting the last`)]
      : [];
  return [
    ...ends,
    ...(never.value && never.method === "exact" ? [factOf(never, `of ${souls} go on for ever`)] : []),
    ...span.map((fact) => worded(fact, (number) => `${number} ${number === "1" ? terms.life : terms.lives}`)),
  ];
}

function stateFacts(state: StateCourse, terms: Terms): Fact[] {
  const last = spreadsOf(state).findLast(({ share }) => share >= ENOUGH_ALIVE)!;
  const median = state.middle[Number(last.after)];
  if (state.holds !== "number" || constantOf(state) !== undefined || last.after === 0 || !median || !isKnown(median))
    return [];
  const [low, high] = [0.1, 0.9].map((share) => sayX(quantileOf(last, share)));
  const { soul, stillAlive } = termsIn([last]);
  const whom = `${withArticle(soul)}${last.population.isLiving && last.share < 1 ? ` ${stillAlive}` : ""} after ${sayWhen(Number(last.after), terms)}`;
  const isShort = SHORT_LABEL.test(state.label);
  const { number, text } = factOf(
    median,
    isShort ? `is typical for ${whom}` : `is where “${state.label}” typically stands for ${whom}`,
  );
  return [
    {
      number: isShort ? `${state.label}: ${number}` : number,
      text: text + (low === high ? "" : ` Most have ${low} to ${high}.`),
    },
  ];
}

/** A mark that nearly everyone has by the end is told of in the first life. */
function markFacts({ label, curve }: Course, terms: Terms): Fact[] {
  const life = curve.at(-1)!.value! > 0.99 && curve[1]!.value ? 1 : curve.length - 1;
  const when = life === 1 ? `in the first ${terms.life}` : `at least once in ${sayLives(life, terms)}`;
  return [factOf(curve[life]!, `of ${termsIn(curve).souls} get “${label}” ${when}`)];
}

function recordFacts({ label, means, subject }: RecordCourse, terms: Terms): Fact[] {
  const mean = means.find(isKnown);
  if (!mean) return [];
  const when = mean.after === 1 ? `the first ${terms.life}` : `${terms.life} ${mean.after}`;
  const whom = mean.share < 1 - TIE ? ", where it comes up" : "";
  return [
    factOf(
      mean,
      subject.holds === "truth"
        ? `of the time, “${label}” holds in ${when}${whom}`
        : `is the average for “${label}” in ${when}${whom}`,
    ),
  ];
}

/** What a reader most wants to know, in the order in which they would ask. */
export function headlines(found: Survey, endings: Endings | undefined, party: PartySurvey): Fact[] {
  const { terms } = found;
  const ofParty = partyFacts(party, found);
  return [
    ...(ofParty.length > 0 ? ofParty : [...survivalFacts(found), ...(endings ? longRunFacts(endings, terms) : [])]),
    ...found.states.flatMap((state) => stateFacts(state, terms)),
    ...found.marks.filter(happens).flatMap((mark) => markFacts(mark, terms)),
    ...found.records.flatMap((record) => recordFacts(record, terms)),
  ].slice(0, MOST_FACTS);
}
