import { clash } from "./assemble.js";
import { didYouMean, Problems, suggestOneOf } from "./diagnostic.js";
import { linesOf } from "./outline.js";
import { parseLeniently } from "./parse-file.js";
import {
  type Declarations,
  type Expression,
  mainBodiesOf,
  type Name,
  type Named,
  type NamedOf,
  namedOf,
  partsOf,
  type Row,
  type Rules,
  type Statement,
} from "./syntax.js";
import { unreachable } from "./unreachable.js";
import { BUILT_IN } from "./words.js";

// Finds what each name means, before anything is lowered. Only locals have scopes: a `let` lasts to the end of its block,
// and a setting, table or `def` sees none of its caller's.

type Scope = ReadonlyMap<string, Name>;

/** A local, which can be seen on the lines that follow it for as long as they start at `column` or further in. */
interface Local {
  name: Name;
  column: number;
}

const NO_LOCALS: Scope = new Map();
const HINTS = {
  rules: "Declare it first: as a `param`, a `state`, a `let`, or a choice in an `in` list.",
  question: "A question reads state, fates, marks, records, `alive` and `lives`.",
};

class Resolver {
  readonly locals = new Map<Name, Name>();
  readonly scopes = new Map<Name, Name[]>();
  readonly declared: Local[] = [];

  constructor(
    private readonly rules: Pick<Declarations, "names" | "party">,
    private readonly problems: Problems,
    private readonly within: "rules" | "question" = "rules",
    private readonly isProbe: (key: string) => boolean = () => false,
  ) {}

  declaration(named: Named): void {
    switch (named.kind) {
      case "setting":
        for (const value of [named.value, ...named.offers]) if (value.kind !== "range") this.settingValue(named, value);
        return;
      case "state":
        return this.expressions([named.length, named.value], NO_LOCALS);
      case "table":
      case "deck":
        return this.rows(named.rows, NO_LOCALS, (value) => this.expression(value, NO_LOCALS));
      case "def": {
        const scope = named.parameters.reduce((earlier, name) => {
          if (earlier.has(name.key)) this.problems.add(`\`${name.text}\` is listed twice.`, name.place);
          return this.declare(name, earlier, 2);
        }, NO_LOCALS);
        return this.block(named.body, scope);
      }
      case "fate":
      case "mark":
      case "record":
      case "choice":
        return;
      default:
        return unreachable(named);
    }
  }

  settingValue({ name, choices }: NamedOf<"setting">, value: Expression): void {
    if (!choices || value.kind !== "name" || this.rules.names.has(value.name.key))
      return this.expression(value, NO_LOCALS);
    const offered = choices.map((key) => this.rules.names.get(key)!.name.text);
    this.problems.add(
      `\`${name.text}\` cannot be \`${value.name.text}\`.`,
      value.place,
      `Its choices are ${offered.join(", ")}.`,
    );
  }

  block(body: Statement[], outer: Scope): void {
    let scope = outer;
    for (const statement of body) {
      this.statement(statement, scope);
      if (statement.kind === "let") scope = this.declare(statement.name, scope, statement.place.column);
    }
  }

  private statement(statement: Statement, scope: Scope): void {
    switch (statement.kind) {
      case "let":
      case "record":
      case "return":
        return this.expressions([statement.value], scope);
      case "assign":
        this.value(statement.name, scope);
        return this.expressions([statement.index, statement.value], scope);
      case "if":
        for (const { condition, body } of statement.branches) {
          this.expressions([condition], scope);
          this.block(body, scope);
        }
        return;
      case "on":
        this.expressions([statement.subject, statement.by], scope);
        return this.rows(statement.rows, scope, (body) => this.block(body, scope));
      case "repeat":
      case "while":
        this.expression(statement.kind === "repeat" ? statement.count : statement.condition, scope);
        return this.block(statement.body, scope);
      case "for":
      case "for-each":
        this.expressions(statement.kind === "for" ? [statement.from, statement.to] : [statement.items], scope);
        return this.block(statement.body, this.declare(statement.name, scope, statement.place.column + 1));
      case "choose":
        for (const { from, to, condition } of statement.options) this.expressions([from, to, condition], scope);
        this.scopes.set(statement.name, [...scope.values()]);
        return this.expression(statement.usually, scope);
      case "run":
        return this.expression(statement.call, scope);
      case "end":
        return this.fate(statement.name);
      case "member":
        return this.block(statement.body, scope);
      case "shuffle":
        return this.value(statement.name, scope);
      case "mark":
      case "pass":
      case "break":
      case "recruit":
      case "rebirth":
        return;
      default:
        return unreachable(statement);
    }
  }

  private rows<Body>(rows: Row<Body>[], scope: Scope, resolveBody: (body: Body) => void): void {
    for (const { spans, by = [], body } of rows) {
      for (const side of [spans, by])
        if (side !== "else") for (const { from, to } of side) this.expressions([from, to], scope);
      resolveBody(body);
    }
  }

  private expressions(expressions: (Expression | undefined)[], scope: Scope): void {
    for (const expression of expressions) if (expression) this.expression(expression, scope);
  }

  expression(expression: Expression, scope: Scope): void {
    if (expression.kind === "name" || expression.kind === "item") this.value(expression.name, scope);
    if (expression.kind === "call") this.callee(expression.name, scope);
    this.expressions(partsOf(expression), scope);
  }

  private declare(name: Name, scope: Scope, column: number): Scope {
    const named = this.rules.names.get(name.key);
    if (named) this.problems.add(...clash(name, named));
    this.declared.push({ name, column });
    return new Map(scope).set(name.key, name);
  }

  private value(name: Name, scope: Scope): void {
    const local = scope.get(name.key);
    const counts = this.rules.party ? ["lives", "adventures"] : ["lives"];
    if (local) this.locals.set(name, local);
    else if (!this.rules.names.has(name.key) && ![...counts, "alive"].includes(name.key) && !this.isProbe(name.key))
      this.unknown(name, scope, this.within === "question" ? ["alive", ...counts] : counts, HINTS[this.within]);
  }

  private callee(name: Name, scope: Scope): void {
    if (this.rules.names.has(name.key) || BUILT_IN.includes(name.key)) return;
    const statement = { shuffle: "shuffle cards", recruit: "recruit", break: "break" }[name.key];
    if (typeof statement === "string")
      this.problems.add(`\`${name.text}\` takes no brackets.`, name.place, `Write \`${statement}\`.`);
    else if (name.key !== "total") this.unknown(name, scope, BUILT_IN);
    else if (this.within === "rules")
      this.problems.add("Only a question can use `total`.", name.place, "Keep a running count in `state`.");
  }

  private fate(name: Name): void {
    if (this.rules.names.get(name.key)?.kind === "fate") return;
    const fates = namedOf(this.rules, "fate").map((fate) => fate.name.text);
    const hint = fates.length > 0 ? suggestOneOf(name.text, fates) : `Declare it: \`fate ${name.text}\`.`;
    this.problems.add(`There is no fate called \`${name.text}\`.`, name.place, hint);
  }

  private unknown(name: Name, scope: Scope, words: string[], hint?: string): void {
    const known = [...scope.values(), ...[...this.rules.names.values()].map((named) => named.name)];
    const near = didYouMean(name.text, [...known.map(({ text }) => text), ...words]);
    this.problems.add(`Nothing is called \`${name.text}\` here.`, name.place, near ?? hint);
  }
}

/** Resolves every name that the rules mention. Those that mean nothing are noted in `problems`. */
export function resolveRules(declarations: Declarations, problems: Problems): Rules {
  const resolver = new Resolver(declarations, problems);
  for (const named of declarations.names.values()) resolver.declaration(named);
  for (const body of mainBodiesOf(declarations)) resolver.block(body, NO_LOCALS);
  if (declarations.party) resolver.expression(declarations.party.seats, NO_LOCALS);
  for (const { name, value } of [...declarations.variants.values()].flatMap(({ settings }) => settings)) {
    const setting = declarations.names.get(name.key);
    if (setting?.kind === "setting") resolver.settingValue(setting, value);
  }
  return { ...declarations, locals: resolver.locals, scopes: resolver.scopes };
}

/** Notes the names that mean nothing in a value given to a setting. */
export function resolveSetting(rules: Rules, setting: NamedOf<"setting">, value: Expression, problems: Problems): void {
  new Resolver(rules, problems).settingValue(setting, value);
}

/** Notes the names that mean nothing in a part of a question. */
export function resolveAsked(
  rules: Rules,
  expression: Expression,
  problems: Problems,
  isProbe: (key: string) => boolean,
): void {
  new Resolver(rules, problems, "question", isProbe).expression(expression, NO_LOCALS);
}

/** The locals that can be read on a line of a file that is being typed, and so may have errors. */
export function localsAt(text: string, line: number): string[] {
  const ignored = new Problems(Infinity);
  const resolver = new Resolver({ names: new Map(), party: undefined }, ignored);
  ignored.attempt(() => {
    const file = parseLeniently({ file: "", text }, ignored);
    for (const named of file.named) resolver.declaration(named);
    for (const body of [file.rebirth, file.adventure?.body]) resolver.block(body ?? [], NO_LOCALS);
  });
  const lines = linesOf(text).slice(0, line);
  const isVisible = ({ name, column }: Local) =>
    name.place.line <= line &&
    lines.slice(name.place.line).every((source, at, rest) => {
      const indent = source.length - source.trimStart().length;
      const isBlank = /^\s*(?:#|$)/.test(source) && at < rest.length - 1;
      return isBlank || indent + 1 >= column;
    });
  return [...new Set(resolver.declared.filter(isVisible).map(({ name }) => name.text))];
}
