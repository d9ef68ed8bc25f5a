import type { Place } from "./diagnostic.js";

/** `text` is as typed; `key` ignores letter case. */
export interface Name {
  text: string;
  key: string;
  place: Place;
}

export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Operator = ComparisonOperator | "+" | "-" | "*" | "/" | "mod" | "and" | "or";
export type Die = "plain" | "fudge" | "d66" | "d666";

export type Modifier<Amount> =
  | { kind: "!" | "!!" }
  | { kind: "kh" | "kl" | "dh" | "dl"; amount: Amount }
  | { kind: "ro" | "rr" | "cs"; test: "=" | "<=" | ">="; amount: Amount };

export type Expression = { place: Place } & (
  | { kind: "number"; value: number; isTruth?: boolean }
  | { kind: "decimal"; digits: string }
  | { kind: "name"; name: Name }
  | { kind: "item"; name: Name; index: Expression }
  | { kind: "call"; name: Name; values: Expression[] }
  | { kind: "not" | "negate"; value: Expression }
  | { kind: "binary"; operator: Operator; left: Expression; right: Expression }
  | { kind: "conditional"; yes: Expression; condition: Expression; no: Expression }
  | { kind: "dice"; count: Expression; die: Die; faces: Expression; modifiers: Modifier<Expression>[] }
);
export type ExpressionOf<Kind> = Expression & { kind: Kind };

/** A missing bound is open. A single value has the same `from` and `to`. */
export interface Span {
  from?: Expression;
  to?: Expression;
  place: Place;
}

export interface Row<Body> {
  spans: Span[] | "else";
  body: Body;
  place: Place;
}

export interface Branch {
  condition?: Expression;
  body: Statement[];
  place: Place;
}

/** One item of a decision's `in` list: a value, or the range `from..to`. */
export interface Option {
  from: Expression;
  to?: Expression | undefined;
  condition?: Expression | undefined;
}

export type Statement = { place: Place } & (
  | { kind: "let"; name: Name; value: Expression }
  | { kind: "assign"; name: Name; index?: Expression | undefined; operator?: "+" | "-" | undefined; value: Expression }
  | { kind: "if"; branches: Branch[] }
  | { kind: "on"; subject: Expression; rows: Row<Statement[]>[] }
  | { kind: "repeat"; count: Expression; body: Statement[] }
  | { kind: "for"; name: Name; from: Expression; to: Expression; body: Statement[] }
  | { kind: "while"; condition: Expression; body: Statement[] }
  | { kind: "mark"; name: Name; label?: string | undefined }
  | { kind: "record"; name: Name; value: Expression; label?: string | undefined }
  /** With no `options`, they are false and true. */
  | { kind: "choose"; name: Name; options: Option[]; usually: Expression; label?: string | undefined }
  | { kind: "end"; name: Name }
  | { kind: "return"; value?: Expression | undefined }
  | { kind: "run"; call: ExpressionOf<"call"> }
  | { kind: "pass" }
);
export type StatementOf<Kind> = Statement & { kind: Kind };

/** One item of an `in` list. */
export type Offer = Expression | { kind: "range"; from: number; to: number; step: number; place: Place };

export interface Assignment {
  name: Name;
  value: Expression;
}

/** A variant's name, or one setting's new value, or an aim to play for. */
export type Change = { name: Name; value?: Expression; aim?: Question };
export const isVariant = ({ value, aim }: Change): boolean => !value && !aim;

export type Statistic = "chance" | "mean" | "sd" | "median" | "quantile" | "distribution";

export interface Question {
  text: string;
  /** If it is an aim. */
  seeks?: "highest" | "lowest" | undefined;
  statistic: Statistic;
  /** For a median or a quantile. */
  share?: number | undefined;
  subject: Expression;
  given?: Expression | undefined;
  horizon: number | "ever";
  changes: Change[];
}

export type Claim = { text: string } & (
  | { kind: "is"; value: number; within?: number | undefined }
  | { kind: "under" | "over"; value: number }
  | { kind: "between"; low: number; high: number }
);

export interface Expectation {
  question: Question;
  claim: Claim;
  place: Place;
}

/** Everything in the one shared set of names. */
export type Named = { name: Name; label?: string | undefined } & (
  | { kind: "setting"; value: Expression; offers: Offer[]; choices?: string[] | undefined }
  | {
      kind: "state";
      value: Expression;
      offers: Offer[];
      choices?: string[] | undefined;
      length?: Expression | undefined;
    }
  | { kind: "fate" }
  | { kind: "mark" }
  /** A decision is a record that has its `choose`. */
  | { kind: "record"; decision?: StatementOf<"choose"> }
  | { kind: "choice" }
  | { kind: "table"; rows: Row<Expression>[] }
  | { kind: "def"; parameters: Name[]; body: Statement[] }
);
export type NamedOf<Kind> = Named & { kind: Kind };

export interface Variant {
  name: Name;
  title: string;
  settings: Assignment[];
  /** From its last `play` line. */
  aim?: Question;
}

/** What a game calls a soul, a life and being alive. */
export type Words = Partial<Record<"soul" | "life" | "alive", string>>;

export interface Source {
  file: string;
  text: string;
}

/** One file, as written. */
export interface RulesFile {
  title?: string;
  about: string[];
  words: Words;
  base?: { name: string; place: Place };
  named: Named[];
  variants: Variant[];
  rebirth?: Statement[];
  expectations: Expectation[];
}

/** A file merged with those that it extends. */
export interface Declarations {
  title: string;
  about: string[];
  words: Words;
  names: Map<string, Named>;
  variants: Map<string, Variant>;
  rebirth: Statement[];
  expectations: Expectation[];
  /** The file itself, then each base in turn. */
  sources: Source[];
}

/** Declarations whose names are resolved. A name that is not local means what `names` has under its key. */
export interface Rules extends Declarations {
  /** From each mention of a `let`, a loop's counter or a `def`'s argument, to the name that declares it. */
  locals: Map<Name, Name>;
  /** From the name in each `choose`, to the locals that can be read there. */
  scopes: Map<Name, Name[]>;
}

/** The declarations of one kind, in order. */
export function namedOf<Kind extends Named["kind"]>(rules: Pick<Declarations, "names">, kind: Kind): NamedOf<Kind>[] {
  return [...rules.names.values()].filter((named): named is NamedOf<Kind> => named.kind === kind);
}

/** The `choose` of each decision, in order. */
export const decisionsOf = (rules: Pick<Declarations, "names">): StatementOf<"choose">[] =>
  namedOf(rules, "record").flatMap(({ decision }) => decision ?? []);

/** The blocks directly inside a statement. */
export function blocksOf(statement: Statement): Statement[][] {
  switch (statement.kind) {
    case "if":
      return statement.branches.map(({ body }) => body);
    case "on":
      return statement.rows.map(({ body }) => body);
    case "repeat":
    case "for":
    case "while":
      return [statement.body];
    case "let":
    case "assign":
    case "mark":
    case "record":
    case "choose":
    case "end":
    case "return":
    case "run":
    case "pass":
      return [];
  }
}

/** Every statement in `body`, at any depth, in reading order. */
export function statementsIn(body: Statement[]): Statement[] {
  return body.flatMap((statement) => [statement, ...blocksOf(statement).flatMap(statementsIn)]);
}

/** The expressions directly inside an expression. */
export function partsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "item":
      return [expression.index];
    case "call":
      return expression.values;
    case "not":
    case "negate":
      return [expression.value];
    case "binary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.yes, expression.condition, expression.no];
    case "dice":
      return [
        expression.count,
        expression.faces,
        ...expression.modifiers.flatMap((one) => ("amount" in one ? [one.amount] : [])),
      ];
    case "number":
    case "decimal":
    case "name":
      return [];
  }
}

export interface Labelled {
  name: string;
  /** The declared label, or else the name. */
  label: string;
}

export const labelled = ({ name, label }: Named): Labelled => ({ name: name.text, label: label ?? name.text });
