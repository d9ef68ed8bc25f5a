import { grouped } from "../text/numbers.js";
import { type Cursor, MINUS } from "./cursor.js";
import { type Place, refuse } from "./diagnostic.js";
import { LEAST, MOST } from "./limits.js";
import { parseDice } from "./parse-dice.js";
import type { ComparisonOperator, Expression, Faces, Name, Operator } from "./syntax.js";
import { DICE, KEYWORDS } from "./words.js";

type Parse = (cursor: Cursor) => Expression;

const COMPARISON = /[=!<>]=|[=<>≤≥≠]/y;
const SPELLINGS: Record<string, ComparisonOperator> = { "=": "==", "≤": "<=", "≥": ">=", "≠": "!=" };
/** `x` multiplies where an operator is due, also when it touches a number or dice: `1d10x10`. */
const TIMES = /[*×]|x(?=\d|d[\d%({]|[^\p{L}\p{M}_]|$)/iuy;

function chain(operand: Parse, takeOperator: (cursor: Cursor) => Operator | false): Parse {
  return (cursor) => {
    const from = cursor.start();
    let left = operand(cursor);
    for (let operator; (operator = takeOperator(cursor));) {
      cursor.countOperator();
      left = { kind: "binary", operator, left, right: operand(cursor), place: cursor.since(from) };
    }
    return left;
  };
}

const product = chain(unary, (cursor) => {
  if (cursor.take(TIMES)) return "*";
  return cursor.take(/\/(?!\/)|÷/y) ? "/" : cursor.takeWord("mod") && "mod";
});
const sum = chain(product, (cursor) => (cursor.take(/\+/y) ? "+" : cursor.take(MINUS) !== undefined && "-"));
const conjunction = chain(negation, (cursor) => cursor.takeWord("and") && "and");
/** An expression that stops at any `if`. */
export const parseUnconditional = chain(conjunction, (cursor) => cursor.takeWord("or") && "or");

export function parseExpression(cursor: Cursor): Expression {
  const from = cursor.start();
  const yes = parseUnconditional(cursor);
  if (!cursor.takeWord("if")) return yes;
  cursor.countOperator();
  const condition = parseUnconditional(cursor);
  cursor.needWord("else", "Give both sides, as in `2 if is_elf else 1`.");
  const no = parseExpression(cursor);
  return { kind: "conditional", yes, condition, no, place: cursor.since(from) };
}

function negation(cursor: Cursor): Expression {
  const from = cursor.start();
  if (!cursor.takeWord("not")) return comparison(cursor);
  return { kind: "not", value: cursor.nested(() => negation(cursor)), place: cursor.since(from) };
}

function comparison(cursor: Cursor): Expression {
  const from = cursor.start();
  const left = sum(cursor);
  if (cursor.sees(/=[<>]|<>/y)) cursor.expected("a comparison", "Write `<=`, `>=` or `!=`.");
  const sign = cursor.take(COMPARISON);
  if (!sign) return left;
  const right = sum(cursor);
  if (cursor.sees(COMPARISON))
    refuse("Comparisons cannot be chained.", cursor.next(), "Join two with `and`, as in `1 <= level and level <= 6`.");
  return {
    kind: "binary",
    operator: SPELLINGS[sign] ?? (sign as ComparisonOperator),
    left,
    right,
    place: cursor.since(from),
  };
}

function unary(cursor: Cursor): Expression {
  const from = cursor.start();
  if (cursor.take(/\+/y)) return cursor.nested(() => unary(cursor));
  if (!cursor.take(MINUS)) return operand(cursor);
  if (cursor.take(/2147483648(?![\w.])/y)) return { kind: "number", value: LEAST, place: cursor.since(from) };
  return { kind: "negate", value: cursor.nested(() => unary(cursor)), place: cursor.since(from) };
}

function operand(cursor: Cursor): Expression {
  const from = cursor.start();
  const amount = () => (cursor.touching(/[\d(]/y) ? parseAmount(cursor) : undefined);
  const faces = () => cursor.nested(() => parseFaces(cursor));
  if (cursor.sees(DICE)) return parseDice(cursor, from, undefined, amount, faces);
  const digits = cursor.take(/\d*\.\d+/y);
  if (digits) return { kind: "decimal", digits, place: cursor.since(from) };
  if (!cursor.sees(/[\d(]/y)) return parseWord(cursor);
  const value = parseAmount(cursor);
  return cursor.touching(/d[\d%({f]/iy) ? parseDice(cursor, from, value, amount, faces) : value;
}

/** What follows the `{` of a die. */
function parseFaces(cursor: Cursor): Faces {
  const faces = parseCommaList(cursor, () => {
    if (cursor.sees(/\d+[-–]\d+\s*[,}]/y)) cursor.expected("a face", "Write a range with `..`, as in `d{1..4, 10}`.");
    return { from: parseExpression(cursor), to: cursor.take(/\.\.|…/y) ? parseExpression(cursor) : undefined };
  });
  cursor.need(/}/y, "`,` or `}`", cursor.sees(/:/y) && "Write a face as often as the die has it, as in `d{0, 0, 1}`.");
  return faces;
}

/** A whole number, or an expression in brackets. */
export function parseAmount(cursor: Cursor): Expression {
  const from = cursor.start();
  if (cursor.take(/\(/y)) {
    const inner = cursor.nested(() => parseExpression(cursor));
    cursor.need(/\)/y, "`)`");
    return { ...inner, place: cursor.since(from) };
  }
  const value = Number(cursor.need(/\d+/y, "a number"));
  if (value > MOST) refuse(`This number is too big: the largest is ${grouped(MOST)}.`, cursor.since(from));
  return { kind: "number", value, place: cursor.since(from) };
}

/** Whatever starts with a word: a name, a list item, a call, `true` or `false`. */
export function parseWord(cursor: Cursor): Expression {
  const from = cursor.start();
  const word = cursor.seesWord();
  if (word === undefined || (KEYWORDS.has(word) && word !== "true" && word !== "false"))
    cursor.expected(
      "a number, a name or dice",
      cursor.sees(/["“]/y) && "Text in quotes is only for labels; a choice is a bare name.",
    );
  const name = cursor.name("a name");
  if (KEYWORDS.has(word)) return { kind: "number", value: Number(word === "true"), isTruth: true, place: name.place };
  if (cursor.sees(/\[/y)) return { kind: "item", name, index: parseIndex(cursor), place: cursor.since(from) };
  if (!cursor.take(/\(/y)) return { kind: "name", name, place: name.place };
  let isOfMembers = false;
  const values = cursor.nested(() =>
    parseBracketed(cursor, () => {
      const value = parseExpression(cursor);
      isOfMembers ||= cursor.take(/of\s+members(?=\s*\))/iy) !== undefined;
      return value;
    }),
  );
  const place = cursor.since(from);
  if (isOfMembers) return ofMembers(name, values, place);
  const call = { kind: "call", name, values, place } as const;
  return cursor.sees(/\[/y) ? { kind: "rank", pool: call, index: parseIndex(cursor), place: cursor.since(from) } : call;
}

function parseIndex(cursor: Cursor): Expression {
  cursor.need(/\[/y, "`[`");
  const index = cursor.nested(() => parseExpression(cursor));
  cursor.need(/]/y, "`]`");
  return index;
}

function ofMembers(name: Name, values: Expression[], place: Place): Expression {
  if (values.length > 1 || !["sum", "min", "max"].includes(name.key))
    refuse(
      "`of members` goes in `sum`, `min` or `max`, with one value.",
      place,
      "For example, `sum(level of members)`. To count seats, write `members(CONDITION)`.",
    );
  return { kind: "of-members", name, value: values[0]!, place };
}

export function parseCommaList<T>(cursor: Cursor, item: (cursor: Cursor) => T): T[] {
  const items = [item(cursor)];
  while (cursor.take(/,/y)) items.push(item(cursor));
  return items;
}

/** The items after a `(`, and the closing bracket. */
export function parseBracketed<T>(cursor: Cursor, item: (cursor: Cursor) => T): T[] {
  const items = cursor.sees(/\)/y) ? [] : parseCommaList(cursor, item);
  cursor.need(/\)/y, "`,` or `)`");
  return items;
}
