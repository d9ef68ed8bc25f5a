import { withLatinDigits } from "./ranges.js";
import type { Modifier } from "./table.js";

// A roll as a rulebook writes it: dice, with numbers and names added.

/** `W` is the German die, and `к` the Russian. */
const DIE = String.raw`\d{0,5}[dwк](?:\d{1,9}|%|f)(?:!!?|(?:k[hl]?|d[hl]?|r[or]?|cs)(?:[<>]?=?\d+)?|k[hl])*`;
const ENDS = String.raw`(?![\p{L}\p{N}])`;
export const PER = String.raw` (?:per|for each|for every) `;
const TIMES = String.raw`(?: ?[*×] ?| x )`;
export const ROLL = new RegExp(
  String.raw`(?<![\p{L}\p{N}]|\b(?:area|room|hex|zone) )${DIE}(?: ?[-−–+*×x] ?${DIE}| ?[-−–+*×x/] ?\d{1,9}(?!${PER}|\d|${TIMES}(?!${DIE})\p{L})){0,8}(?:s?${ENDS})|\bpercentile\b`,
  "giu",
);

const WORD = String.raw`[\p{L}\p{N}'’_]+`;
const AFTER_NAME = String.raw`(?:on|to|and|from|when|if|then|against|in|plus|minus|with|x)\b`;
/** "Add them up" sums the dice, and adds nothing. */
const THE_DICE = String.raw`(?:them|these|those|both|up|together|it|the (?:two |three )?(?:results|dice|rolls|numbers|two))\b`;
const NAME = String.raw`(?!${THE_DICE}|an? ${DIE})(?:\d+${PER})?(?=\p{L})${WORD}(?: (?!${AFTER_NAME})${WORD}){0,7}`;
const TERM = new RegExp(
  [
    String.raw`^ ?(?:(?<opens>\()?(?<sign>\+/[-−]|[-−–+±])|(?<verb>plus\b|minus\b|(?:, |,? and )(?:add|subtract)(?:s|ing)?\b)) ?(?:`,
    String.raw`(?<fixed>(?:${DIE}|\d{1,9}(?!${PER}|${TIMES}\p{L}))${ENDS})`,
    String.raw`|(?:(?<before>\d{1,4})${TIMES}|(?<share>twice |half )(?:of )?)?(?:\((?<bracketed>[^()]{0,60}\p{L}[^()]{0,60})\)|(?<name>${NAME}))`,
    String.raw`(?:(?<scale>${TIMES}| ?/ ?)(?<after>[1-9]\d{0,3})${ENDS})?)`,
  ].join(""),
  "iu",
);
const LEADING = new RegExp(String.raw`(?:^|: |\broll )(?<term>\d{1,9}|${NAME}) ?\+ ?$`, "iu");

export interface Written {
  dice: string;
  modifiers: Modifier[];
  /** What follows the whole sum. */
  rest: string;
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

function modifierOf({
  sign,
  verb,
  before,
  share,
  bracketed,
  name,
  scale,
  after,
}: Record<string, string | undefined>): Modifier {
  const isDivided = scale?.includes("/") ?? false;
  const factors = [before, /twice/i.test(share ?? "") && 2, !isDivided && after];
  return {
    sign: /[+±]|plus|add/i.test(sign ?? verb!) ? "+" : "-",
    label: (bracketed ?? name!.replace(/^(?:your|their|its|the|any) /i, "")).replaceAll("_", " ").trim(),
    times: factors.reduce<number>((product, factor) => product * Number(factor || 1), 1),
    over: (/half/i.test(share ?? "") ? 2 : 1) * (isDivided ? Number(after) : 1),
    value: 0,
  };
}

/** The sum around some dice. In a title, a dash after the dice is punctuation, so `mayBeDash` is false. */
export function sumAround(before: string, dice: string, after: string, mayBeDash: boolean): Written {
  const leading = mayBeDash ? LEADING.exec(before.replace(/^roll /i, ""))?.groups!.term : undefined;
  const sum: Written = { dice: spelled(dice), modifiers: [], rest: after };
  const take = (text: string): string | undefined => {
    const match = TERM.exec(text);
    const { opens, sign = "", verb, fixed } = match?.groups ?? {};
    if (!match || (!mayBeDash && sum.modifiers.length === 0 && /^[-−–]/.test(sign))) return undefined;
    const rest = text.slice(match[0].length);
    // A number in words, or in brackets with more to say, may hold only sometimes.
    if (fixed && (verb || (opens && !rest.startsWith(")")))) return undefined;
    if (fixed) sum.dice += spelled(sign.replace(/\+.+|±/, "+") + fixed);
    else sum.modifiers.push(modifierOf(match.groups!));
    return opens ? rest.replace(/^\)/, "") : rest;
  };
  if (leading) take(`+ ${leading}`);
  for (let rest; sum.modifiers.length < 8 && (rest = take(sum.rest)) !== undefined;) sum.rest = rest;
  return sum;
}

/** Nothing unless all of the text is one such sum. */
export function wholeSum(text: string): Written | undefined {
  const [match] = text.matchAll(ROLL);
  if (!match) return undefined;
  const before = text.slice(0, match.index);
  const sum = sumAround(before, match[0], text.slice(match.index + match[0].length), true);
  return sum.rest === "" && (before === "" || LEADING.exec(before)?.index === 0) ? sum : undefined;
}

/** " + 2 * wounds", with each name as `nameOf` gives it. */
export const sayModifiers = (modifiers: readonly Modifier[], nameOf = ({ label }: Modifier) => label): string =>
  modifiers
    .map(
      (one) =>
        ` ${one.sign} ${one.times === 1 ? "" : `${one.times} * `}${nameOf(one)}${one.over === 1 ? "" : ` / ${one.over}`}`,
    )
    .join("");
