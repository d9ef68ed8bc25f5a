import {
  HighlightStyle,
  indentService,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";
import {
  BUILT_IN,
  DECLARATION_WORDS,
  DICE,
  KEYWORDS,
  keyOf,
  QUOTED,
  STATISTICS,
  UNRESERVED_DECLARATIONS,
  WORD,
} from "../../language/words.js";

const KNOWN = new Set<string>([...BUILT_IN, ...STATISTICS, "total", "lives", "alive"]);
/** Words that are not reserved, and the lines in which they count. */
const WORDS_OF_LINES: [RegExp, string[]][] = [
  [/^expect\s/i, "highest lowest given after ever with is within under over between".split(" ")],
  [/^\s+play\s+\p{L}/iu, "play highest lowest after ever".split(" ")],
  [/(?:^|:)\s*choose\s+\p{L}/iu, ["choose", "usually"]],
  [/(?:^|:)\s*(?:each|any)\s+member\s*:/i, ["each", "any", "member"]],
  [/(?:^|:)\s*(?:(?:break|recruit)\s*(?:#|$)|shuffle\s+\p{L})/iu, ["break", "recruit", "shuffle"]],
  [/\sof\s+members\b/i, ["of"]],
  [/\sby\s.*:/i, ["by"]],
  [/\sor\s+(?:less|more)\b/i, ["less", "more"]],
];

/** The language's own patterns are sticky, so they match in place. */
function take(stream: StringStream, pattern: RegExp): string | undefined {
  pattern.lastIndex = stream.pos;
  const [text] = pattern.exec(stream.string) ?? [];
  stream.pos += text?.length ?? 0;
  return text;
}

const COUNT_OF_DICE = new RegExp(String.raw`\d*${DICE.source}`, DICE.flags);

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  if (take(stream, /#.*/y)) return "comment";
  if (take(stream, QUOTED)) return "string";
  if (take(stream, COUNT_OF_DICE)) {
    if (/[({]$/.test(stream.current())) stream.backUp(1);
    return "atom";
  }
  if (take(stream, /\d+(?:\.\d+)?%?/y)) return "number";
  const word = take(stream, WORD);
  if (word === undefined) {
    stream.next();
    return null;
  }
  const key = keyOf(word);
  if (DECLARATION_WORDS.includes(key) || (stream.start === 0 && UNRESERVED_DECLARATIONS.includes(key)))
    return "definitionKeyword";
  if (KEYWORDS.has(key) || WORDS_OF_LINES.some(([line, words]) => words.includes(key) && line.test(stream.string)))
    return "keyword";
  return KNOWN.has(key) ? "variableName.standard" : null;
}

/** A new line keeps the indent of the one above, and goes in a step after a colon. */
const indenting = indentService.of((context, position) => {
  const above = context.lineAt(position, -1);
  const opensBlock = /^[^#]*:\s*(?:#.*)?$/.test(above.text);
  return context.countColumn(above.text, above.text.search(/\S|$/)) + (opensBlock ? context.unit : 0);
});

export const rulesLanguage = [
  StreamLanguage.define({
    token,
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"'] } },
  }),
  indenting,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "is-comment" },
      { tag: tags.string, class: "is-label" },
      { tag: tags.atom, class: "is-dice" },
      { tag: tags.number, class: "is-number" },
      { tag: tags.definitionKeyword, class: "is-declaration" },
      { tag: [tags.keyword, tags.standard(tags.variableName)], class: "is-keyword" },
    ]),
  ),
];
