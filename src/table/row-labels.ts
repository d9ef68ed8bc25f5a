import type { Expression, Statement, StatementOf } from "../language/syntax.js";
import { sayExpression, sayName, type Voice } from "../output/describe.js";
import { termsOf, uncapital, withArticle } from "../text/words.js";
import type { PrintedRow } from "./printed.js";
import type { RowBody } from "./sites.js";

// What a row does, as a rulebook would say it.

export interface Telling {
  voice: Voice;
  /** Whether a condition holds, if the settings alone decide it. */
  verdictOn: (condition: Expression) => boolean | undefined;
  /** The title of the table that an `on`, or a call of a `def` or a `table`, leads to. */
  titleOf: (what: Statement | string) => string | undefined;
}

const NOTHING = "Nothing happens";

function sayValue(value: Expression, { voice, titleOf }: Telling): string {
  const table = value.kind === "call" ? titleOf(value.name.key) : undefined;
  return table ? `see “${table}”` : sayExpression(value, voice);
}

function sayAssignment({ name, operator, value }: StatementOf<"assign">, telling: Telling): string {
  const label = sayName(name.text, telling.voice);
  if (operator)
    return `${label} ${operator}${value.kind === "binary" ? `(${sayValue(value, telling)})` : sayValue(value, telling)}`;
  return value.kind === "number" && value.isTruth && value.value ? label : `${label}: ${sayValue(value, telling)}`;
}

function sayStatement(statement: Statement, telling: Telling, isFull: boolean): string[] {
  const { voice, titleOf } = telling;
  const inner = (body: Statement[]) => sayStatements(body, telling, isFull).join(", ") || uncapital(NOTHING);
  switch (statement.kind) {
    case "mark":
      return [(isFull && statement.text) || statement.label || sayName(statement.name.text, voice)];
    case "end":
      return [sayName(statement.name.text, voice)];
    case "choose":
      return [`choose: ${sayName(statement.name.text, voice)}`];
    case "record":
    case "let":
      return [`${sayName(statement.name.text, voice)}: ${sayValue(statement.value, telling)}`];
    case "assign":
      return [sayAssignment(statement, telling)];
    case "if": {
      const open = statement.branches.filter(({ condition }) => !condition || telling.verdictOn(condition) !== false);
      const sure = open.findIndex(({ condition }) => !condition || telling.verdictOn(condition));
      if (sure === 0) return sayStatements(open[0]!.body, telling, isFull);
      return open
        .slice(0, sure < 0 ? undefined : sure + 1)
        .map(
          ({ condition, body }, at) =>
            `${at === sure ? "otherwise" : `if ${sayExpression(condition!, voice)}`}: ${inner(body)}`,
        );
    }
    case "on":
      return [`see “${titleOf(statement)}”`];
    case "run": {
      const table = titleOf(statement.call.name.key);
      return [table ? `see “${table}”` : sayExpression(statement.call, voice)];
    }
    case "repeat":
      return [`${sayExpression(statement.count, voice)} times: (${inner(statement.body)})`];
    case "while":
      return [`while ${sayExpression(statement.condition, voice)}: (${inner(statement.body)})`];
    case "for":
    case "for-each":
      return [`for each ${sayName(statement.name.text, voice)}: (${inner(statement.body)})`];
    case "member":
      return [`${statement.which === "each" ? "each" : "one"} ${termsOf(voice).soul}: (${inner(statement.body)})`];
    case "return":
      return statement.value ? [sayValue(statement.value, telling)] : [];
    case "shuffle":
      return [`shuffle ${sayName(statement.name.text, voice)}`];
    case "recruit":
      return ["a recruit joins"];
    case "rebirth":
      return [withArticle(termsOf(voice).ownLife)];
    case "break":
      return ["stop"];
    case "pass":
      return [];
  }
}

/** A flag that is only set beside a mark or a fate says the same again. */
function sayStatements(body: Statement[], telling: Telling, isFull: boolean): string[] {
  const isNamed = body.some(({ kind }) => kind === "mark" || kind === "end");
  const isFlag = (one: Statement) =>
    one.kind === "assign" && one.value.kind === "number" && one.value.isTruth && one.value.value === 1;
  return body.filter((one) => !(isNamed && isFlag(one))).flatMap((one) => sayStatement(one, telling, isFull));
}

/** A row's label, and its whole text if that is more. */
export function sayRow(body: RowBody, telling: Telling): Pick<PrintedRow, "label" | "text"> {
  if (!Array.isArray(body)) return { label: sayValue(body, telling) };
  const [label, text] = [false, true].map((isFull) => sayStatements(body, telling, isFull).join("; ") || NOTHING) as [
    string,
    string,
  ];
  return text === label ? { label } : { label, text };
}
