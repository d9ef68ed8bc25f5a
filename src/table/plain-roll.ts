import { isDiceExpression } from "../language/anydice.js";
import { textAt } from "../language/diagnostic.js";
import type { Expression, ExpressionOf, Name } from "../language/syntax.js";
import { BUILT_IN } from "../language/words.js";
import { constantIn } from "../lower/constant.js";
import type { Lowered } from "../lower/symbols.js";
import { nodesIn, nodesOf } from "./sites.js";

// A roll written out as dice alone, with its settings worked out, where it does not depend on play.

const isAtom = (text: string) => /^[\w%!<=>]+$/.test(text) && !/[<=>]\d*d/.test(text);

export class PlainRolls {
  private readonly nodes: ReturnType<typeof nodesOf>;

  constructor(private readonly lowered: Lowered) {
    this.nodes = nodesOf(lowered.symbols);
  }

  /** Each subject as dice; nothing unless all are, and no roll is looked at twice. */
  of(subjects: Expression[]): string[] | undefined {
    const seen = new Set<Expression>();
    const rolls = subjects.map((subject) => this.written(subject, seen));
    return rolls.every((roll): roll is string => roll !== undefined && isDiceExpression(roll)) ? rolls : undefined;
  }

  /** The one value that a `let`, an argument or a record is ever given. */
  sourceOf(name: Name): Expression | undefined {
    const { rules } = this.lowered.symbols;
    const declared = rules.locals.get(name);
    const values = this.nodes.flatMap((node): (Expression | undefined)[] => {
      if (!declared) return node.kind === "record" && node.name.key === name.key ? [node.value] : [];
      if (node.kind === "let" && node.name === declared) return [node.value];
      if (node.kind === "assign" && rules.locals.get(node.name) === declared) return [undefined];
      const def = node.kind === "call" ? rules.names.get(node.name.key) : undefined;
      const at = def?.kind === "def" ? def.parameters.indexOf(declared) : -1;
      return node.kind === "call" && at >= 0 ? [node.values[at]] : [];
    });
    return values.length === 1 ? values[0] : undefined;
  }

  private named(expression: ExpressionOf<"name">, seen: Set<Expression>): string | undefined {
    const { rules, settings } = this.lowered.symbols;
    const { name } = expression;
    const setting = rules.locals.has(name) ? undefined : rules.names.get(name.key);
    if (setting?.kind === "setting") {
      const value = constantIn(this.lowered, expression);
      return typeof value === "string"
        ? undefined
        : (value?.toString() ?? this.written(settings.get(name.key) ?? setting.value, seen));
    }
    const source = this.sourceOf(name);
    return source && !seen.has(source) ? this.written(source, seen.add(source)) : undefined;
  }

  private written(expression: Expression, seen: Set<Expression>): string | undefined {
    if (expression.kind === "name") return this.named(expression, seen);
    const { rules } = this.lowered.symbols;
    const parts = nodesIn(expression);
    const isOwn = (name: Name) => BUILT_IN.includes(name.key) && !rules.names.has(name.key) && name.key !== "members";
    if (
      parts.some(
        (part) => part.kind === "item" || part.kind === "of-members" || (part.kind === "call" && !isOwn(part.name)),
      )
    )
      return undefined;
    const mentions = parts
      .filter((part) => part.kind === "name")
      .toSorted((a, b) => b.name.place.column - a.name.place.column);
    let text = textAt(expression.place);
    for (const mention of mentions) {
      const value = this.named(mention, seen);
      if (value === undefined) return undefined;
      const { column, length } = mention.name.place;
      const at = column - expression.place.column;
      text = text.slice(0, at) + (isAtom(value) ? value : `(${value})`) + text.slice(at + length);
    }
    return tidied(text);
  }
}

/** `(3)d6 + (-1) + 0` as `3d6 - 1`. */
const tidied = (text: string) =>
  text
    .replace(/(?<![\w)])\((\d+)\)(?=d)/g, "$1")
    .replace(
      /([-+]) ?\(-(\d+)\)(?= ?(?:[-+]|$))/g,
      (_, sign: string, amount: string) => `${sign === "+" ? "-" : "+"} ${amount}`,
    )
    .replace(/ ?[-+] ?0(?= ?(?:[-+]|$))/g, "");
