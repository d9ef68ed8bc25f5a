import type { Cursor } from "./cursor.js";
import { didYouMean, type Problems, refuse, textAt } from "./diagnostic.js";
import { blockOf, finishLine, type Line } from "./outline.js";
import { parseChoose, seesChoose } from "./parse-choose.js";
import { parseCommaList, parseExpression, parseWord } from "./parse-expression.js";
import { parseRows } from "./parse-rows.js";
import type { Branch, Expression, Name, Statement } from "./syntax.js";
import { DECLARATION_WORDS, DICE, STATEMENT_WORDS, UNRESERVED_DECLARATIONS, UNRESERVED_STATEMENTS } from "./words.js";

const OPENS_BLOCK = new Set(["if", "elif", "else", "on", "repeat", "for", "while"]);

// None of these words is reserved, so each starts a statement only where no assignment or call could stand.
const MEMBER = /(?:each|any)\s+member(?![\p{L}\p{N}_])/iuy;
const LONE_WORD = /(?:break|recruit)(?=\s*(?:#|$))/iy;
const SHUFFLE = /shuffle\s+(?=[\p{L}_])/iuy;

const UNFINISHED = new Map([
  ["each", "Write `each member:`."],
  ["any", "Write `any member:`."],
  ["shuffle", "Name the deck, as in `shuffle cards`."],
  ["recruit", "`recruit` stands alone on its line."],
  ["break", "`break` stands alone on its line."],
  ...UNRESERVED_DECLARATIONS.map(
    (word) => [word, `To declare with \`${word}\`, move it to the start of a line.`] as const,
  ),
]);

/** The statements that follow a line's `:`. */
export function parseBlock(header: Line, problems: Problems): Statement[] {
  const body: Statement[] = [];
  let branches: Branch[] | undefined;
  for (const line of blockOf(header, "a statement")) {
    const { cursor } = line;
    const word = cursor.seesWord() ?? "";
    if (line === header && (OPENS_BLOCK.has(word) || cursor.sees(MEMBER)))
      refuse(
        `\`${word}\` cannot follow a \`:\` on the same line.`,
        cursor.next(),
        "Put it on the next line, indented.",
      );
    if (word === "if") body.push({ kind: "if", branches: (branches = []), place: cursor.next() });
    else if (word !== "elif" && word !== "else") branches = undefined;
    problems.attempt(() => {
      if (word !== "if" && word !== "elif" && word !== "else") body.push(parseStatement(line, problems));
      else if (branches) branches.push(parseBranch(line, problems));
      else refuse(`This \`${word}\` has no \`if\` before it.`, cursor.next(), "Line it up with its `if`.");
    });
    if (word === "else") branches = undefined;
  }
  return body;
}

function parseBranch(line: Line, problems: Problems): Branch {
  const { cursor } = line;
  const from = cursor.start();
  if (cursor.name("`if`").key === "else") {
    if (cursor.seesWord() === "if") cursor.expected("`:`", "Write `elif` for `else if`.");
    return { place: cursor.since(from), body: parseBlock(line, problems) };
  }
  return { condition: parseExpression(cursor), place: cursor.since(from), body: parseBlock(line, problems) };
}

function parseStatement(line: Line, problems: Problems): Statement {
  const { cursor } = line;
  const from = cursor.start();
  const block = () => ({ place: cursor.since(from), body: parseBlock(line, problems) });
  if (cursor.takeWord("repeat")) return { kind: "repeat", count: parseExpression(cursor), ...block() };
  if (cursor.takeWord("while")) return { kind: "while", condition: parseExpression(cursor), ...block() };
  if (cursor.takeWord("for")) {
    const name = cursor.newName("counter");
    cursor.needWord("in", "For example, `for i in 1..6:`.");
    const first = parseExpression(cursor);
    const isMany = first.kind === "name" || first.kind === "call";
    if (isMany && cursor.sees(/:/y)) return { kind: "for-each", name, items: first, ...block() };
    cursor.need(/\.\.|…/y, "`..`", "For example, `for i in 1..6:`.");
    return { kind: "for", name, from: first, to: parseExpression(cursor), ...block() };
  }
  if (cursor.takeWord("on")) {
    const subject = parseExpression(cursor);
    const by = cursor.takeWord("by") ? parseExpression(cursor) : undefined;
    const place = cursor.since(from);
    return { kind: "on", subject, by, place, rows: parseRows(line, problems, (row) => parseBlock(row, problems)) };
  }
  const which = cursor.seesWord() === "each" ? "each" : "any";
  if (cursor.take(MEMBER)) return { kind: "member", which, ...block() };
  const statement = parseSimple(cursor);
  finishLine(line);
  return statement;
}

export function parseValue(cursor: Cursor): Expression {
  cursor.need(/=(?!=)/y, "`=` and a value");
  return parseExpression(cursor);
}

function parseOutcome(cursor: Cursor): Name {
  if (cursor.seesWord() === undefined)
    cursor.expected("a name", "After a record, `in` lists its outcomes by name. A record of numbers needs no list.");
  return cursor.newName("choice");
}

function parseSimple(cursor: Cursor): Statement {
  const from = cursor.start();
  const place = () => cursor.since(from);
  if (seesChoose(cursor)) return parseChoose(cursor);
  if (cursor.takeWord("pass")) return { kind: "pass", place: place() };
  const lone = cursor.take(LONE_WORD)?.toLowerCase();
  if (lone) return { kind: lone as "break" | "recruit", place: place() };
  if (cursor.take(SHUFFLE)) return { kind: "shuffle", name: cursor.name("the name of a deck"), place: place() };
  if (cursor.take(/rebirth\s*\(\s*\)/iy)) return { kind: "rebirth", place: place() };
  if (cursor.takeWord("let"))
    return { kind: "let", name: cursor.newName("`let`"), value: parseValue(cursor), place: place() };
  if (cursor.takeWord("end")) return { kind: "end", name: cursor.name("the name of a fate"), place: place() };
  if (cursor.takeWord("mark"))
    return { kind: "mark", name: cursor.newName("mark"), place: place(), label: cursor.label(), text: cursor.label() };
  if (cursor.takeWord("record"))
    return {
      kind: "record",
      name: cursor.newName("record"),
      value: parseValue(cursor),
      place: place(),
      choices: cursor.takeWord("in") ? parseCommaList(cursor, parseOutcome) : [],
      label: cursor.label(),
    };
  if (cursor.takeWord("return"))
    return { kind: "return", value: cursor.done ? undefined : parseExpression(cursor), place: place() };

  const word = cursor.seesWord();
  if (word === undefined || cursor.sees(DICE))
    cursor.expected("a statement", "To use a roll, name it: `let result = d6`. Rows belong under `on` or `table`.");
  if (DECLARATION_WORDS.includes(word))
    refuse(
      `\`${word}\` cannot be inside a block.`,
      cursor.next(),
      word === "rebirth" && !cursor.sees(/rebirth\s*:/iy)
        ? "To run a member's life, write `rebirth()`."
        : "Move it to the start of a line, with no indent.",
    );
  const target = parseWord(cursor);
  if (target.kind === "call") return { kind: "run", call: target, place: place() };
  const sign = cursor.take(/[-+−–—]?=(?!=)/y);
  if (!sign || (target.kind !== "name" && target.kind !== "item")) {
    const text = textAt(target.place);
    const hint = cursor.sees(/[*x×/÷]=/y)
      ? `Write it out, as in \`${text} = ${text} * 2\`.`
      : (UNFINISHED.get(word) ??
        didYouMean(text, [...STATEMENT_WORDS, ...UNRESERVED_STATEMENTS]) ??
        `To change it, write \`${text} = ...\`; to run a \`def\`, \`${text}()\`.`);
    refuse(`\`${text}\` does not start a statement.`, target.place, hint);
  }
  const operator = sign === "=" ? undefined : sign === "+=" ? "+" : "-";
  const index = target.kind === "item" ? target.index : undefined;
  return { kind: "assign", name: target.name, index, operator, value: parseExpression(cursor), place: place() };
}
