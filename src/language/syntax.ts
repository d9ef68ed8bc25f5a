import type { Words } from "../text/words.js";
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

/** The faces between the braces of `d{0, 1..3}`. */
export type Faces = { from: Expression; to?: Expression | undefined }[];

export type Modifier<Amount> =
  | { kind: "!" | "!!" }
  | { kind: "kh" | "kl" | "dh" | "dl"; amount: Amount }
  | { kind: "ro" | "rr" | "cs"; test: "=" | "<=" | ">="; amount: Amount };

export type Expression = { place: Place } & (
  | { kind: "number"; value: number; isTruth?: boolean }
  | { kind: "decimal"; digits: string }
  | { kind: "name"; name: Name }
  | { kind: "item"; name: Name; index: Expression }
  /** A die of a pool that has no name, as in `pool(4d6)[2]`. */
  | { kind: "rank"; pool: Expression; index: Expression }
  | { kind: "call"; name: Name; values: Expression[] }
  /** `sum(value of members)`, or `min` or `max`. */
  | { kind: "of-members"; name: Name; value: Expression }
  | { kind: "not" | "negate"; value: Expression }
  | { kind: "binary"; operator: Operator; left: Expression; right: Expression }
  | { kind: "conditional"; yes: Expression; condition: Expression; no: Expression }
  /** `faces` is of no account if they are listed. */
  | { kind: "dice"; count: Expression; die: Die | Faces; faces: Expression; modifiers: Modifier<Expression>[] }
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
  /** In a two-way table: its range on the second side. */
  by?: Span[] | "else" | undefined;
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
  | { kind: "on"; subject: Expression; by?: Expression | undefined; rows: Row<Statement[]>[] }
  | { kind: "repeat"; count: Expression; body: Statement[] }
  | { kind: "for"; name: Name; from: Expression; to: Expression; body: Statement[] }
  /** `for` over a pool or a list. */
  | { kind: "for-each"; name: Name; items: Expression; body: Statement[] }
  | { kind: "while"; condition: Expression; body: Statement[] }
  /** `text` is what a printed table says in place of the label. */
  | { kind: "mark"; name: Name; label?: string | undefined; text?: string | undefined }
  | { kind: "record"; name: Name; value: Expression; choices: Name[]; label?: string | undefined }
  /** With no `options`, they are false and true. */
  | { kind: "choose"; name: Name; options: Option[]; usually: Expression; label?: string | undefined }
  | { kind: "end"; name: Name }
  | { kind: "return"; value?: Expression | undefined }
  | { kind: "run"; call: ExpressionOf<"call"> }
  | { kind: "shuffle"; name: Name }
  | { kind: "member"; which: "each" | "any"; body: Statement[] }
  | { kind: "recruit" }
  | { kind: "pass" | "break" | "rebirth" }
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
  /** For `after A..B`: the first horizon. */
  from?: number | undefined;
  /** Whether no horizon was written. */
  isBare?: boolean;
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
  /** If the claim compares two answers: the question whose answer stands in for the claim's `value`. */
  other?: Question | undefined;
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
      /** If it is the party's, and not each member's. */
      isShared?: boolean;
    }
  /** Each row's body is how many there are of each of its cards. */
  | { kind: "deck"; rows: Row<Expression>[]; choices?: string[] | undefined }
  | { kind: "fate" }
  | { kind: "mark" }
  /** A decision is a record that has its `choose`. */
  | { kind: "record"; decision?: StatementOf<"choose">; choices?: string[] | undefined }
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

/** An `assume` line. */
export interface Assumption {
  text: string;
  /** It holds only while these are as its file has them. */
  names: Name[];
  place: Place;
}

export interface Source {
  file: string;
  text: string;
}

/** One file, as written. */
export interface RulesFile {
  title?: string;
  about: string[];
  words: Words;
  assumptions: Assumption[];
  base?: { name: string; place: Place };
  named: Named[];
  variants: Variant[];
  rebirth?: Statement[];
  seats?: Expression;
  adventure?: { body: Statement[]; place: Place };
  expectations: Expectation[];
}

/** A file merged with those that it extends. */
export interface Declarations {
  title: string;
  about: string[];
  words: Words;
  /** Each with what its names meant in its own file. */
  assumptions: (Assumption & { meant: Named[] })[];
  /** The settings that a later file declares anew, as the first file to declare them has them. */
  redeclared: NamedOf<"setting">[];
  names: Map<string, Named>;
  variants: Map<string, Variant>;
  /** Absent only for a party whose adventure needs none. */
  rebirth: Statement[] | undefined;
  party: { seats: Expression; adventure: Statement[] } | undefined;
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

/** The rebirth and the adventure, where the rules have them. */
export const mainBodiesOf = ({ rebirth, party }: Pick<Declarations, "rebirth" | "party">): Statement[][] =>
  [rebirth, party?.adventure].filter((body) => body !== undefined);

/** Every statement of the rules. */
export const allStatementsOf = (rules: Declarations): Statement[] =>
  [...namedOf(rules, "def").map(({ body }) => body), ...mainBodiesOf(rules)].flatMap(statementsIn);

/** The blocks directly inside a statement. */
export function blocksOf(statement: Statement): Statement[][] {
  switch (statement.kind) {
    case "if":
      return statement.branches.map(({ body }) => body);
    case "on":
      return statement.rows.map(({ body }) => body);
    case "repeat":
    case "for":
    case "for-each":
    case "while":
    case "member":
      return [statement.body];
    case "let":
    case "assign":
    case "mark":
    case "record":
    case "choose":
    case "end":
    case "return":
    case "run":
    case "shuffle":
    case "pass":
    case "break":
    case "recruit":
    case "rebirth":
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
    case "rank":
      return [expression.pool, expression.index];
    case "call":
      return expression.values;
    case "of-members":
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
        ...(typeof expression.die === "string"
          ? []
          : expression.die.flatMap(({ from, to }) => (to ? [from, to] : [from]))),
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

/** The one or two questions of a claim. */
export const questionsIn = ({ question, other }: Pick<Expectation, "question" | "other">): Question[] =>
  other ? [question, other] : [question];
