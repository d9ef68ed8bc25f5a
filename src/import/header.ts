import { refuse } from "../language/diagnostic.js";
import { withLatinDigits } from "./ranges.js";
import { PER, ROLL, sumAround } from "./roll-text.js";
import { ASK_FOR_ROLL, isRoll } from "./roll.js";
import type { Heading, Modifier } from "./table.js";

// What the text above a table says of its roll.

const OTHER_ODDS =
  /\b(?:with|at) (?:dis)?advantage|\b(?:keep|tak|drop|us|discard)\w* (?:the )?(?:\w+ )?(?:high|low|best|better|wors)\w*|\b(?:best|worst|high|low)\w* of (?:two|three|\d)\w*|\bexplod(?:ing|es? on)\b|\bre-?roll(?:ing)? (?:any |all )?(?:\d|ones)|\b(?:two|three|four|roll [2-9]|[2-9] ?[x×]) ?d\d+(?<!roll \dd\d+)/i;
const CHANGES_TOTAL = new RegExp(
  String.raw`\b(?:add|adding|plus|minus|subtract) (?:an? )?d?\d\w*\b(?!${PER})|\b(?:with|at) an? [-−–+]\d+|[-−–+]\d+ (?:bonus|penalty)|\b(?:halv|doubl|multipl|divid)\w* (?:it|that|the|by)\b`,
  "i",
);
/** Right after the dice, one word is enough; and so is arithmetic that was not understood. */
const QUALIFIED =
  /^ ?(?:[([,] ?)?(?:(?:dis)?adv(?:antage|\b)|(?:highest|lowest|high|low|best|worst)(?= ?[)\]]|$))|^ ?(?:[*×] ?\p{L}|\([-−–+]\d)[^)]*/iu;

const ROLL_VERB = /\b(?:roll|throw|wirf|würf|lanc|jet|tir[ae]|rzu[ct])|брос|кин/iu;
/** After dice, these make them an amount of something. */
const UNIT =
  /^ (?:\p{L}+ )?(?:damage|hp|hit points?|rounds?|turns?|minutes?|hours?|days?|weeks?|months?|years?|feet|ft|[gsc]p|gold|coins|times|charges)\b/iu;
/** In a sentence, dice are an amount of whatever word follows them, unless it is one of these. */
const NO_NOUN =
  /^(?! \p{L})|^ (?:on|to|for|and|or|table|die|dice|roll|plus|minus|if|when|at|in|against|then|with|is|below)/iu;

/** Over a column of ranges, these say that it is rolled for, or that it is not. */
export const ROLL_WORD =
  /^(?:roll|range|die|dice|total|result of roll|wurf|jet)s?\b|^(?:würfel|dés?|lancer|dados?|tirada|tiro|rolagem|rzut|бросок|кидок)$|^\S+ roll$|^[1-3]d$/i;
export const MEASURE_WORD =
  /\b(?:level|lvl|score|rank|tier|cost|price|qty|quantity|xp|cr|dc|hp|hd|age|size|day|hour|year|round|page|step|rating|code|number of|strength|str|tl|tons|digit|challenge)s?\b/i;

export interface NamedRoll {
  dice: string;
  modifiers: Modifier[];
  /** What follows it in its sentence. */
  rest: string;
  heading: Heading;
  /** It may be about something else, so it counts only if it fits the rows. */
  isAside: boolean;
}

/** Sentences, or a stat block, as against a title or a column's name. */
export const isProse = ({ text, level, isOverRanges, isColumn }: Heading): boolean =>
  !level &&
  !isOverRanges &&
  !isColumn &&
  (text.length > 80 || /\S+ \S+ \S.*[.!?](?:["”)]?$| \S+ .*:$)|,.* .*,.* /.test(text));

const sentencesOf = (heading: Heading): string[] =>
  isProse(heading) ? heading.text.split(/(?<=[.!?]) /) : [heading.text];

function rollsIn(heading: Heading): NamedRoll[] {
  const { text, isOverRanges = false, isDistant = false } = heading;
  if (isOverRanges && /\w\(/.test(text) && isRoll(text))
    return [{ dice: text, modifiers: [], rest: "", heading, isAside: false }];
  return sentencesOf(heading).flatMap((sentence) => {
    let end = 0;
    return [...withLatinDigits(sentence).matchAll(ROLL)].flatMap((match) => {
      // These dice were a term of the sum before them.
      if (match.index < end) return [];
      const [before, rest] = [sentence.slice(0, match.index), sentence.slice(match.index + match[0].length)];
      const isRolled = ROLL_VERB.test(before.slice(-40)) || /^ (?:roll|table)/i.test(rest);
      const isValue = !heading.level && !isOverRanges && /^[^:]*\b(?:hit di\w+|damage|dmg|hd)\b[^:]*: $/i.test(before);
      const isPassing = isProse(heading) && !isRolled;
      if (isValue) return [];
      if (!isOverRanges && (UNIT.test(rest) || (isPassing && !NO_NOUN.test(rest)))) return [];
      const sum = sumAround(before, match[0], rest, isOverRanges || (isRolled && !/^ ?[–—]/.test(rest)));
      end = sentence.length - sum.rest.length;
      return [{ ...sum, heading, isAside: isDistant || isPassing }];
    });
  });
}

/** The distinct rolls that the lines above the rows name. The cell over the ranges has the last word. */
export function rollsNamedIn(headings: readonly Heading[]): NamedRoll[] {
  const found = headings.flatMap(rollsIn);
  const over = found.filter(({ heading }) => heading.isOverRanges);
  const near = found.filter(({ isAside }) => !isAside);
  const distinct = new Map<string, NamedRoll>();
  for (const roll of near.length > 0 ? near : found) {
    // A title's `2d6 + 1` is still meant when the column says only `2d6`.
    const counts = over.length === 0 || over.some(({ dice }) => roll.dice === dice || roll.dice.startsWith(`${dice} `));
    if (counts && !distinct.get(roll.dice)?.modifiers.length) distinct.set(roll.dice, roll);
  }
  return [...distinct.values()];
}

/** "d20 with advantage" fits the same rows as a d20, with other odds. A sentence counts only if it is about the roll. */
export function refuseRollInWords(headings: readonly Heading[]): void {
  const named = rollsNamedIn(headings).map(({ dice }) => dice.replace(/^\d+/, ""));
  for (const heading of headings.filter(({ isDistant }) => !isDistant))
    for (const text of sentencesOf(heading)) {
      const own = rollsIn({ ...heading, text }).filter(({ dice }) => named.includes(dice.replace(/^\d+/, "")));
      const isAboutRoll = own.length > 0 || /\broll.*\b(?:table|below|chart)\b/i.test(text);
      const mayBe = isAboutRoll || !isProse(heading) || /^roll\b/i.test(text);
      const words =
        (mayBe && OTHER_ODDS.exec(text)?.[0]) ||
        (isAboutRoll && CHANGES_TOTAL.exec(text)?.[0]) ||
        own.map(({ rest }) => QUALIFIED.exec(rest)?.[0].replace(/^[ ([,]+/, "")).find(Boolean);
      if (words)
        refuse(
          `The text above the table says "${words}", which may change the roll.`,
          heading.place,
          `${ASK_FOR_ROLL} The higher of two d20s is \`2d20kh1\`, and an exploding d6 is \`d6!\`.`,
          "name-roll",
        );
    }
}
