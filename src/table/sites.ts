import {
  blocksOf,
  type Expression,
  mainBodiesOf,
  type Row,
  type Statement,
  type StatementOf,
} from "../language/syntax.js";
import type { Symbols } from "../lower/symbols.js";
import { plainName } from "../output/describe.js";

// Where the rules look something up: their `table`s and their `on` blocks.

export type RowBody = Expression | Statement[];

export interface Site {
  name: string;
  title: string;
  /** What is looked up, at each place where that is done. A two-way table has two. */
  subjects: Expression[][];
  rows: Row<RowBody>[];
  /** The `on` blocks that it stands for. */
  statements: Statement[];
  /** The key of a flag that has the loop around it turn again. */
  again: string | undefined;
  isUsed: boolean;
}

type Node = Expression | Statement;

/** Every statement and expression in a part of the tree. */
export function nodesIn(tree: unknown, found: Node[] = []): Node[] {
  if (typeof tree !== "object" || tree === null) return found;
  if ("kind" in tree && "place" in tree) found.push(tree as Node);
  for (const [key, part] of Object.entries(tree)) if (key !== "place" && key !== "name") nodesIn(part, found);
  return found;
}

/** All that can run under these settings. */
export function nodesOf({ rules, settings, used }: Symbols): Node[] {
  const parts = [...rules.names.values()].map((named) => {
    if (named.kind === "state") return named.value;
    if (!used.has(named.name.key)) return undefined;
    return named.kind === "setting" ? (settings.get(named.name.key) ?? named.value) : named;
  });
  return nodesIn([parts, mainBodiesOf(rules)]);
}

const isEmptyElse = ({ spans, body }: Row<Statement[]>) =>
  spans === "else" && body.every(({ kind }) => kind === "pass");

/** Blocks in a row that look up one name, and leave the rest alone, are one table whose rows overlap. */
function continues(earlier: Statement | undefined, later: StatementOf<"on">): boolean {
  const nameOf = ({ subject, by, rows }: StatementOf<"on">) =>
    subject.kind === "name" && !by && rows.some(isEmptyElse) && subject.name.key;
  const isMarksOnly = ({ rows }: StatementOf<"on">) =>
    rows.every(({ body }) =>
      body.every(
        (one) =>
          one.kind === "mark" || one.kind === "pass" || (one.kind === "assign" && one.name.key !== nameOf(later)),
      ),
    );
  return earlier?.kind === "on" && nameOf(later) !== false && nameOf(earlier) === nameOf(later) && isMarksOnly(earlier);
}

function blocksIn(body: Statement[], again?: string): Pick<Site, "subjects" | "rows" | "statements" | "again">[] {
  const found: ReturnType<typeof blocksIn> = [];
  let last: (typeof found)[0] | undefined;
  for (const [at, statement] of body.entries()) {
    if (statement.kind === "on" && last && continues(body[at - 1], statement)) {
      last.rows = [...last.rows, ...statement.rows].filter((row) => !isEmptyElse(row as Row<Statement[]>));
      last.statements.push(statement);
    } else if (statement.kind === "on") {
      const { subject, by, rows } = statement;
      found.push((last = { subjects: [by ? [subject, by] : [subject]], rows, statements: [statement], again }));
    }
    const flag =
      statement.kind === "while" && statement.condition.kind === "name" ? statement.condition.name.key : undefined;
    for (const block of blocksOf(statement)) found.push(...blocksIn(block, flag));
  }
  return found;
}

/** The main body's first, and then the rest in the order in which they are declared. */
export function sitesOf(symbols: Symbols): Site[] {
  const { rules, used } = symbols;
  const calls = nodesOf(symbols).filter((node) => node.kind === "call");
  const inBody = (name: string, title: string, body: Statement[] = [], isUsed = true) =>
    blocksIn(body).map((block, at): Site => ({
      ...block,
      name: at > 0 ? `${name}-${at + 1}` : name,
      title: at > 0 ? `${title} (${at + 1})` : title,
      isUsed,
    }));
  const declared = [...rules.names.values()].flatMap((named): Site[] => {
    const { text, key } = named.name;
    if (named.kind === "def") return inBody(text, plainName(text), named.body, used.has(key));
    if (named.kind !== "table") return [];
    const subjects = calls.filter(({ name }) => name.key === key).map(({ values }) => values);
    return [
      {
        name: text,
        title: plainName(text),
        subjects,
        rows: named.rows,
        statements: [],
        again: undefined,
        isUsed: used.has(key),
      },
    ];
  });
  return [
    ...inBody("rebirth", rules.title, rules.rebirth),
    ...inBody("adventure", "Each adventure", rules.party?.adventure),
    ...declared,
  ];
}
