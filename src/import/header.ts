import { refuse } from "../language/diagnostic.js";
import { withLatinDigits } from "./ranges.js";
import { ASK_FOR_ROLL, isRoll } from "./roll.js";
import type { Heading, Modifier } from "./table.js";

// What the text above a table says of its roll and its name.

/** `W` is the German die, and `к` the Russian. */
const DIE = String.raw`\d{0,5}[dwк](?:\d{1,9}|%|f)(?:!!?|(?:k[hl]?|d[hl]?|r[or]?|cs)(?:[<>]?=?\d+)?|k[hl])*`;
const ENDS = String.raw`(?![\p{L}\p{N}])`;
const PER = String.raw` (?:per|for each|for every) `;
const ROLL = new RegExp(
  String.raw`(?<![\p{L}\p{N}]|\b(?:area|room|hex|zone) )${DIE}(?: ?[-−–+*×x] ?${DIE}| ?[-−–+*×x/] ?\d{1,9}(?!${PER}|\d)){0,8}(?:s?${ENDS})|\bpercentile\b`,
  "giu",
);
const NAME = String.raw`(?:\((?<bracketed>[^()]{0,60}\p{L}[^()]{0,60})\)|(?<name>(?:\d+${PER})?\p{L}[\p{L}\p{N} '’+]{0,50}))`;
const ADDS = new RegExp(
  String.raw`^ ?(?<sign>\+/[-−]|[+±]|plus\b|minus\b|(?:, |,? and )(?:add|subtract)(?:s|ing)?\b) ?${NAME}`,
  "iu",
);
/** In a title, a dash after the die is punctuation. */
const SUBTRACTS = new RegExp(String.raw`^ ?(?<sign>[-−–]) ?${NAME}`, "u");
const AFTER_NAME = / (?:on|to|and|from|when|if|then|against|in) .*|[ +]+$/i;

const OTHER_ODDS =
  /\b(?:with|at) (?:dis)?advantage|\b(?:keep|tak|drop|us|discard)\w* (?:the )?(?:\w+ )?(?:high|low|best|worst)\w*|\bexplod(?:ing|es? on)\b|\bre-?roll(?:ing)? (?:any |all )?(?:\d|ones)|\b(?:two|three|four|roll [2-9]|[2-9] ?[x×]) ?d\d+(?<!roll \dd\d+)/i;
const ADDS_NUMBER = new RegExp(String.raw`\b(?:add|adding|plus|minus|subtract) (?:an? )?d?\d\w*\b(?!${PER})`, "i");

const ROLL_VERB = /\b(?:roll|throw|wirf|würf|lanc|jet|tir[ae]|rzu[ct])|брос|кин/iu;
/** After dice, these make them an amount of something. */
const UNIT =
  /^ (?:\p{L}+ )?(?:damage|hp|hit points?|rounds?|turns?|minutes?|hours?|days?|weeks?|months?|years?|feet|ft|[gsc]p|gold|coins|times|charges)\b/iu;
/** In a sentence, dice are an amount of whatever word follows them, unless it is one of these. */
const NO_NOUN =
  /^(?! \p{L})|^ (?:on|to|for|and|or|table|die|dice|roll|plus|minus|if|when|at|in|against|then|with|is|below)/iu;

/** Over a column of ranges, these say that it is rolled for, or that it is not. */
export const ROLL_WORD = /^(?:roll|range|die|dice|total|result of roll|wurf|jet)s?\b|^\S+ roll$|^[1-3]d$/i;
export const MEASURE_WORD =
  /\b(?:level|lvl|score|rank|tier|cost|price|qty|quantity|xp|cr|dc|hp|hd|age|size|day|hour|year|round|page|step|rating|code|number of|strength|str|tl|tons|digit|challenge)s?\b/i;

export interface NamedRoll {
  dice: string;
  modifier: Modifier | undefined;
  heading: Heading;
  /** It may be about something else, so it counts only if it fits the rows. */
  isAside: boolean;
}

const spelled = (dice: string): string =>
  dice
    .toLowerCase()
    .replace(/(?<!c)s$/, "")
    .replace(/[wк]/g, "d")
    .replace(/percentile|d00\b|d%/g, "d100")
    .replace(/\b1d/g, "d")
    .replace(/df/g, "dF")
    .replace(/ ?([-−–+]) ?/g, (_, sign: string) => (sign === "+" ? " + " : " - "));

export const namesRoll = (text: string): boolean => withLatinDigits(text).search(ROLL) >= 0 || /^d\(\d+\)/.test(text);

/** Sentences, or a stat block, as against a title or a column's name. */
export const isProse = ({ text, level, isOverRanges, isColumn }: Heading): boolean =>
  !level && !isOverRanges && !isColumn && (text.length > 80 || /\S+ \S+ \S.*[.!?]["”)]?$|,.* .*,.* /.test(text));

const sentencesOf = (heading: Heading): string[] =>
  isProse(heading) ? heading.text.split(/(?<=[.!?]) /) : [heading.text];

function modifierIn(rest: string, mayBeDash: boolean): Modifier | undefined {
  const { sign, bracketed, name } = (ADDS.exec(rest) ?? (mayBeDash ? SUBTRACTS.exec(rest) : null))?.groups ?? {};
  const label = bracketed ?? name?.replace(AFTER_NAME, "").replace(/^(?:your|their|its|the|any) /i, "");
  return label ? { sign: /[+±]|plus|add/i.test(sign!) ? "+" : "-", label: label.trim(), value: 0 } : undefined;
}

/** Dice with something added by name, and nothing else: `1d6 + (points below zero)`. */
export function modifiedRoll(text: string): Pick<NamedRoll, "dice" | "modifier"> | undefined {
  const [match] = text.matchAll(ROLL);
  const rest = match?.index === 0 ? text.slice(match[0].length).replaceAll("_", " ") : "";
  const isWhole = (ADDS.exec(rest) ?? SUBTRACTS.exec(rest))?.[0] === rest && !namesRoll(rest);
  return isWhole ? { dice: spelled(match![0]), modifier: modifierIn(rest, true) } : undefined;
}

function rollsIn(heading: Heading): NamedRoll[] {
  const { text, isOverRanges = false, isDistant = false } = heading;
  if (isOverRanges && /\w\(/.test(text) && isRoll(text))
    return [{ dice: text, modifier: undefined, heading, isAside: false }];
  return sentencesOf(heading).flatMap((sentence) =>
    [...withLatinDigits(sentence).matchAll(ROLL)].flatMap((match) => {
      const [before, rest] = [sentence.slice(0, match.index), sentence.slice(match.index + match[0].length)];
      const isRolled = ROLL_VERB.test(before.slice(-40)) || /^ (?:roll|table)/i.test(rest);
      const isValue = !heading.level && !isOverRanges && /^[^:]*\b(?:hit di\w+|damage|dmg|hd)\b[^:]*: $/i.test(before);
      const isPassing = isProse(heading) && !isRolled;
      if (isValue) return [];
      if (!isOverRanges && (UNIT.test(rest) || (isPassing && !NO_NOUN.test(rest)))) return [];
      const modifier = modifierIn(rest, isOverRanges || (isRolled && !/^ ?[–—]/.test(rest)));
      return [{ dice: spelled(match[0]), modifier, heading, isAside: isDistant || isPassing }];
    }),
  );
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
    if (counts && !distinct.get(roll.dice)?.modifier) distinct.set(roll.dice, roll);
  }
  return [...distinct.values()];
}

/** "d20 with advantage" fits the same rows as a d20, with other odds. A sentence counts only if it is about the roll. */
export function refuseRollInWords(headings: readonly Heading[]): void {
  const named = rollsNamedIn(headings).map(({ dice }) => dice.replace(/^\d+/, ""));
  for (const heading of headings.filter(({ isDistant }) => !isDistant))
    for (const text of sentencesOf(heading)) {
      const own = rollsIn({ ...heading, text }).map(({ dice }) => dice.replace(/^\d+/, ""));
      const isAboutRoll = own.some((dice) => named.includes(dice)) || /\broll.*\b(?:table|below|chart)\b/i.test(text);
      const mayBe = isAboutRoll || !isProse(heading) || /^roll\b/i.test(text);
      const words = (mayBe && OTHER_ODDS.exec(text)?.[0]) || (isAboutRoll && ADDS_NUMBER.exec(text)?.[0]);
      if (words)
        refuse(
          `The text above the table says "${words}", which may change the roll.`,
          heading.place,
          `${ASK_FOR_ROLL} The higher of two d20s is \`2d20kh1\`, and an exploding d6 is \`d6!\`.`,
          "name-roll",
        );
    }
}

function nameIn({ text }: Heading): string | undefined {
  const name = text
    .replace(/ ?[([][^()[\]]{1,40}[)\]]/g, (aside) => (namesRoll(aside) ? "" : aside))
    .replace(new RegExp(`^(?:roll )?(?:${ROLL.source})[ :–—-]*(?![+ ])`, "iu"), "")
    .replace(new RegExp(` roll (?:${ROLL.source})[.:]?$|^table: |:$`, "giu"), "")
    .trim();
  const isName = /\p{L}/u.test(name) && name.length <= 100 && !/^(?:results?$|roll(?:$| \S*\d| an? | on ))/i.test(name);
  return isName ? name : undefined;
}

/** A caption that prose sets apart, else the nearest heading, else the page's own title, else a column's name. */
export function titleIn(headings: readonly Heading[], pageTitle?: string): string | undefined {
  const lines = headings.filter(({ isOverRanges, isColumn }) => !isOverRanges && !isColumn);
  const nearest = lines.findLastIndex(({ level }) => level);
  const apart = lines.findLastIndex((line, at) => isProse(line) || line.isDistant || at < nearest);
  const captions = lines
    .slice(apart + 1)
    .filter(({ text, level }) => level || apart < 0 || /^table\b/i.test(text) || !/\S: \S|\S+ \S+ \S+ .*:$/.test(text));
  const marked = lines.filter(({ level }) => level).toReversed();
  const columns = headings.filter(({ isColumn }) => isColumn);
  return [...captions, ...marked].map(nameIn).find(Boolean) ?? pageTitle ?? columns.map(nameIn).find(Boolean);
}
