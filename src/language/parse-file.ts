import type { Words } from "../text/words.js";
import { hintForAnyDice } from "./anydice.js";
import type { Cursor } from "./cursor.js";
import { didYouMean, Problems, refuse } from "./diagnostic.js";
import { blockOf, finishLine, type Line, outline } from "./outline.js";
import { parseExpectations } from "./parse-claim.js";
import { parseBracketed, parseCommaList, parseExpression } from "./parse-expression.js";
import { parsePlayed } from "./parse-question.js";
import { parseRows } from "./parse-rows.js";
import { parseBlock, parseValue } from "./parse-statement.js";
import type { Expression, Named, NamedOf, Offer, RulesFile, Source, Variant } from "./syntax.js";
import { DECLARATION_WORDS, STATEMENT_WORDS, UNRESERVED_DECLARATIONS, UNRESERVED_STATEMENTS } from "./words.js";

/** The tree of one file. A line that cannot be read is noted in `problems`, and left out. */
export function parseLeniently(source: Source, problems: Problems): RulesFile {
  const file: RulesFile = { about: [], words: {}, assumptions: [], named: [], variants: [], expectations: [] };
  for (const line of outline(source, problems)) problems.attempt(() => parseDeclaration(line, file, problems));
  return file;
}

/** The tree of one file, or else all its errors. */
export function parseFile(source: Source): RulesFile {
  const problems = new Problems();
  const file = parseLeniently(source, problems);
  problems.raise();
  return file;
}

function parseDeclaration(line: Line, file: RulesFile, problems: Problems): void {
  const { cursor } = line;
  const place = cursor.next();
  const word = cursor.seesWord() ?? "";
  const words = [...DECLARATION_WORDS, ...UNRESERVED_DECLARATIONS];
  if (!words.includes(word) || !cursor.takeWord(word)) {
    const hint = [...STATEMENT_WORDS, ...UNRESERVED_STATEMENTS].includes(word)
      ? "Statements go under `rebirth:`, `adventure:` or a `def`, indented."
      : (hintForAnyDice(cursor.source) ??
        didYouMean(word, words) ??
        `A line here starts with ${words.join(", ")}, or # for a comment.`);
    cursor.expected("a declaration", hint);
  }
  const once = (earlier: unknown) =>
    earlier === undefined || refuse(`A file has only one \`${word}\`.`, place, "Remove one.");
  const text = () => cursor.label() ?? cursor.expected("text in double quotes");
  switch (word) {
    case "rebirth":
      once(file.rebirth);
      file.rebirth = parseBlock(line, problems);
      return;
    case "adventure":
      once(file.adventure);
      file.adventure = { body: parseBlock(line, problems), place };
      return;
    case "words":
      return parseWords(line, file.words);
    case "assume": {
      const names = cursor.sees(/["“”„]/y)
        ? []
        : parseCommaList(cursor, () => cursor.name("a name, or text in double quotes"));
      file.assumptions.push({ names, text: text(), place });
      break;
    }
    case "deck":
      file.named.push(parseDeck(line, problems));
      return;
    case "party":
      once(file.seats);
      if (cursor.done || cursor.sees(/[:=]|of\s+\d/iy))
        cursor.expected("the number of seats", "For example, `party 4`.");
      file.seats = parseExpression(cursor);
      break;
    case "shared":
      cursor.takeWord("state");
      file.named.push({ ...parseState(cursor), isShared: true });
      break;
    case "table":
    case "def":
      file.named.push(word === "table" ? parseTable(line, problems) : parseDef(line, problems));
      return;
    case "variant":
      file.variants.push(parseVariant(line, problems));
      return;
    case "system":
      once(file.title);
      file.title = text();
      break;
    case "about":
      file.about.push(text());
      break;
    case "extends": {
      once(file.base);
      const from = cursor.start();
      file.base = { name: text(), place: cursor.since(from) };
      break;
    }
    case "expect":
      file.expectations.push(...parseExpectations(cursor));
      break;
    case "fate":
      file.named.push({ kind: "fate", name: cursor.newName("fate"), label: cursor.label() });
      break;
    default:
      file.named.push(word === "param" ? parseSetting(cursor) : parseState(cursor));
  }
  finishLine(line, "A label goes last, in double quotes.");
}

/** `soul = "hero", life = "round"`. */
function parseWords(line: Line, words: Words): void {
  const example = 'For example, `words soul = "hero", life = "round"`.';
  parseCommaList(line.cursor, (cursor) => {
    const word = (["soul", "life", "alive"] as const).find((known) => cursor.takeWord(known));
    if (!word) return cursor.expected("`soul`, `life` or `alive`", example);
    cursor.need(/=/y, "`=`", example);
    const from = cursor.start();
    const text = cursor.label() ?? cursor.expected("text in double quotes", example);
    const forms = word === "alive" ? [text] : text.split("/");
    if (forms.length > 2 || forms.some((form) => !form.trim()))
      refuse(
        "This needs a word, and may have its plural after a slash.",
        cursor.since(from),
        'For example, `"hero/heroes"`.',
      );
    words[word] = text.trim();
  });
  finishLine(line);
}

function parseValueAndOffers(cursor: Cursor) {
  return { value: parseValue(cursor), offers: cursor.takeWord("in") ? parseOffers(cursor) : [], label: cursor.label() };
}

function parseSetting(cursor: Cursor): Named {
  return { kind: "setting", name: cursor.newName("setting"), ...parseValueAndOffers(cursor) };
}

function parseState(cursor: Cursor): NamedOf<"state"> {
  const name = cursor.newName("state");
  const length = cursor.take(/\[/y) ? parseExpression(cursor) : undefined;
  if (length) cursor.need(/]/y, "`]`");
  return { kind: "state", name, length, ...parseValueAndOffers(cursor) };
}

/** `0..10`, `0..100:5`, `d6, d8, 2d6`, or a mix. */
export function parseOffers(cursor: Cursor): Offer[] {
  const whole = (value: Expression): number => {
    if (value.kind === "negate") return 0 - whole(value.value);
    return value.kind === "number" ? value.value : refuse("A range of values runs between whole numbers.", value.place);
  };
  return parseCommaList(cursor, (): Offer => {
    const start = cursor.start();
    if (cursor.sees(/\d+[-–]\d+\s*(?:$|["“,#])/y))
      cursor.expected("a list of values", "Write a range with `..`, as in `0..20`.");
    const first = parseExpression(cursor);
    if (!cursor.take(/\.\.|…/y)) return first;
    const [from, to] = [whole(first), whole(parseExpression(cursor))];
    const step = cursor.take(/:/y) ? whole(parseExpression(cursor)) : 1;
    if (from > to || step < 1)
      refuse("This range holds no values.", cursor.since(start), "Count upwards, as in `0..100:5`.");
    return { kind: "range", from, to, step, place: cursor.since(start) };
  });
}

function parseTable(line: Line, problems: Problems): Named {
  const name = line.cursor.newName("table");
  const rows = parseRows(line, problems, (row) => {
    const [only, extra] = blockOf(row, "a value");
    if (extra)
      refuse("A table's row holds one value.", extra.cursor.next(), "For statements, use `on` in place of a table.");
    if (STATEMENT_WORDS.includes(only!.cursor.seesWord() ?? ""))
      only!.cursor.expected("a value", "A table's rows are values. For statements, use `on`.");
    const value = parseExpression(only!.cursor);
    finishLine(only!);
    return value;
  });
  return { kind: "table", name, rows };
}

function parseDeck(line: Line, problems: Problems): Named {
  const name = line.cursor.newName("deck");
  const label = line.cursor.label();
  const rows = parseRows(line, problems, (row) => {
    row.cursor.need(/:/y, "`:`");
    if (row.cursor.done) row.cursor.expected("how many there are of each", "For example, `1-13: 4` or `joker: 2`.");
    const count = parseExpression(row.cursor);
    finishLine(row);
    return count;
  });
  for (const { spans, by, place } of rows)
    if (spans === "else" || by || spans.some(({ from, to }) => !from || !to))
      problems.add("A deck's row lists its cards.", place, "Give names, numbers or closed ranges, as in `1-13: 4`.");
  return { kind: "deck", name, label, rows };
}

function parseDef(line: Line, problems: Problems): Named {
  const { cursor } = line;
  const name = cursor.newName("`def`");
  const parameters = cursor.take(/\(/y) ? parseBracketed(cursor, () => cursor.newName("value")) : [];
  return { kind: "def", name, parameters, body: parseBlock(line, problems) };
}

function parseVariant(line: Line, problems: Problems): Variant {
  const name = line.cursor.newName("variant");
  const variant: Variant = { name, title: line.cursor.label() ?? name.text, settings: [] };
  for (const setting of blockOf(line, "settings")) {
    problems.attempt(() => {
      const { cursor } = setting;
      // `play` may also be the name of a setting.
      if (cursor.take(/play\s+(?=\p{L})/iuy)) variant.aim = parsePlayed(cursor);
      else {
        cursor.takeWord("param");
        variant.settings.push({ name: cursor.name("the name of a setting"), value: parseValue(cursor) });
      }
      finishLine(setting);
    });
  }
  return variant;
}
