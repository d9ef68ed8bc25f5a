import { Problems } from "./diagnostic.js";
import { parseExpression } from "./parse-expression.js";
import { parseWhole } from "./parse-question.js";

// People arrive with lines from AnyDice. Those that have a plain counterpart are shown in Bardo's dice.

const ROLL = String.raw`(\d*d\d+)`;
const IN_BRACKETS: [string, string][] = [
  [String.raw`highest (\d+) of ${ROLL}`, "$2kh$1"],
  [String.raw`lowest (\d+) of ${ROLL}`, "$2kl$1"],
  [String.raw`highest of ([^[\]]+) and ([^[\]]+)`, "max($1, $2)"],
  [String.raw`lowest of ([^[\]]+) and ([^[\]]+)`, "min($1, $2)"],
  [String.raw`explode 1?(d\d+)`, "$1!"],
  [String.raw`absolute ([^[\]]+)`, "abs($1)"],
  [String.raw`count \{?(\d+)\}? in ${ROLL}`, "$2cs=$1"],
  [String.raw`count \{(\d+)\.\.(\d+)\} in (\d*d\2)`, "$3cs>=$1"],
];
const MOST_NESTING = 4;

function translated(line: string): string {
  let text = line
    .replace(/^\s*output\b|\bnamed\s+".*"/gi, "")
    .replace(/\s+/g, " ")
    .trim();
  for (let depth = 0; depth < MOST_NESTING; depth++)
    for (const [theirs, ours] of IN_BRACKETS)
      text = text.replace(new RegExp(String.raw`\[ ?${theirs} ?\]`, "gi"), ours);
  return text.replace(/(\d+) ?@ ?(\d*d\d+)/g, "pool($2)[$1]").replace(/\b(\d+)d ?(d\d+!)/g, "$1$2");
}

/** Whether it reads as one expression with dice in it. */
export const isDiceExpression = (text: string): boolean =>
  new Problems().attempt(() => parseWhole(text, "dice", parseExpression)) !== undefined &&
  /d(?:\d|[%{(]|f\b)/i.test(text);

/** `bardo dice` with these expressions, as a shell takes it. */
export const diceCommand = (expressions: string[]): string =>
  ["bardo dice", ...expressions.map((one) => (/^[\w+%-]+$/.test(one) ? one : `'${one}'`))].join(" ");

/** What to type in place of some AnyDice; nothing if the text is not that. */
export function hintForAnyDice(text: string): string | undefined {
  if (
    !/^\s*(?:output\s|function\s*:|loop\s+\w+\s+over\s)|\[\s*(?:highest|lowest|middle|explode|count|absolute)\s|\d\s*@\s*\d*d\d/i.test(
      text,
    )
  )
    return undefined;
  const outputs = text
    .slice(0, 500)
    .split(/\s(?=output\s)/i)
    .map(translated);
  return outputs.every(isDiceExpression)
    ? `That is AnyDice. In Bardo, type \`${diceCommand(outputs)}\`.`
    : "That is AnyDice. In Bardo, `bardo dice 4d6kh3` shows one roll, and a process goes under `rebirth:` in a file: see `bardo new`.";
}
