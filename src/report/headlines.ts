import { type Answer, TIE } from "../answer/answer.js";
import { sayX } from "../figures/layout/axes.js";
import { quantileOf } from "../figures/system/bins.js";
import type { Endings } from "../figures/system/endings.js";
import type { PartySurvey } from "../figures/system/party.js";
import { constantOf, spreadsOf, whomOf } from "../figures/system/quantities.js";
import { happens, type Survey, termsIn } from "../figures/system/survey.js";
import { sayLives } from "../text/words.js";
import { factOf } from "./fact.js";
import type { Fact } from "./page.js";

const MOST_FACTS = 6;

function partyFacts({ curves, meanLeft }: PartySurvey, { lives, terms }: Survey): Fact[] {
  const [someone, everyone] = [curves["losing-someone"]?.at(-1), curves["losing-everyone"]?.at(-1)];
  if (!someone?.value || !everyone || !meanLeft) return [];
  const span = sayLives(lives, terms);
  return [
    factOf(someone, `of parties lose someone for good within ${span}`),
    factOf(everyone, `of parties lose everyone within ${span}`),
    factOf(meanLeft, `is the mean number of members left after ${span}`),
  ];
}

/** What a reader most wants to know, in the order in which they would ask. */
export function headlines(found: Survey, endings: Endings | undefined, party: PartySurvey): Fact[] {
  const { lives, alive, terms } = found;
  const { soul, souls } = terms;
  const ofParty = partyFacts(party, found);
  const isKnown = ({ value }: Answer) => typeof value === "number";
  const survival =
    found.fates.some(happens) && ofParty.length === 0
      ? [
          ...new Set([
            1,
            Math.max(
              1,
              alive.findLastIndex(({ value }) => value !== 0),
            ),
          ]),
        ].map((life) =>
          factOf(
            alive[life]!,
            `of ${souls} are still alive after ${life === 1 ? `the first ${terms.life}` : sayLives(life, terms)}`,
          ),
        )
      : [];
  const met = (endings?.fates ?? []).filter(({ answer }) => answer.value);
  // Of many fates, none is singled out unless it stands apart.
  const ends = met
    .filter(
      ({ answer }) => met.length <= 2 || met.filter((other) => other.answer.value! > answer.value! - TIE).length <= 2,
    )
    .toSorted((a, b) => b.answer.value! - a.answer.value!)

    .map(({ label, answer }) => factOf(answer, `of ${souls} come to the fate “${label}” in the long run`));
  const span = [
    ...(endings?.never.value && endings.never.method === "exact"
      ? [factOf(endings.never, `of ${souls} never end, however often they die`)]
      : []),
    ...(endings?.lives && isKnown(endings.lives)
      ? [factOf(endings.lives, `is the mean number of lives that a ${soul} rolls, its last included`)]
      : []),
  ];
  const states = found.states
    .filter((state) => state.holds === "number" && constantOf(state) === undefined)
    .flatMap((state) => {
      const last = spreadsOf(state).at(-1)!;
      const median = state.middle[Number(last.after)]!;
      const [low, high] = [0.1, 0.9].map((share) => sayX(quantileOf(last, share)));
      const range = low === high ? "" : ` The middle 80% run from ${low} to ${high}.`;
      const { number, text } = factOf(
        median,
        `is the median of “${state.label}” among ${last.population.isLiving ? "those alive" : whomOf([last])} after ${sayLives(Number(last.after), terms)}`,
      );
      return last.after !== 0 && isKnown(median) ? [{ number, text: text + range }] : [];
    });
  const marks = found.marks
    .filter(happens)
    .map(({ label, curve }) =>
      factOf(curve[lives]!, `of ${termsIn(curve).souls} meet with “${label}” within ${sayLives(lives, terms)}`),
    );
  const records = found.records.flatMap(({ label, means }) => {
    const mean = means.find(isKnown);
    return mean
      ? [factOf(mean, `is the mean of “${label}” among those that record it in ${terms.life} ${mean.after}`)]
      : [];
  });
  return [
    ...ofParty,
    ...survival,
    ...(ofParty.length > 0 ? [] : [...ends, ...span]),
    ...states,
    ...marks,
    ...records,
  ].slice(0, MOST_FACTS);
}
