import { sum } from "simple-statistics";
import { type AskOptions, checkOptions } from "../answer/options.js";
import { chanceOfRows, gapsOf } from "../import/coverage.js";
import { merged, showSpan, showSpans } from "../import/ranges.js";
import { rollOf } from "../import/roll.js";
import type { Roll, Span } from "../import/table.js";
import { Problems, refuse, suggestOneOf, textAt } from "../language/diagnostic.js";
import type { Expression, Row } from "../language/syntax.js";
import { keyOf } from "../language/words.js";
import { constantIn } from "../lower/constant.js";
import type { Lowered } from "../lower/symbols.js";
import { plainName, sayExpression, type Voice } from "../output/describe.js";
import { voiceOfRules } from "../output/in-force.js";
import { lowerSystem, type System } from "../system/system.js";
import { upTo } from "../text/lists.js";
import { type Pending, withChancesInPlay } from "./in-play.js";
import { PlainRolls } from "./plain-roll.js";
import type { PrintedRow, PrintedTable } from "./printed.js";
import { sayRow, type Telling } from "./row-labels.js";
import { nodesIn, type RowBody, type Site, sitesOf } from "./sites.js";

// The rules' own tables, under the settings in force.

export interface PrintOptions extends AskOptions {
  /** One table, by its name. */
  name?: string | undefined;
  /** Where a roll depends on play, its chances are those of this many lives. */
  lives?: number | undefined;
}

/** A row's range on one side: its totals if they are fixed numbers, and how it is printed. */
interface Side {
  spans: Span[] | "else" | undefined;
  range: string;
}

const AGAIN = "Roll again";
const MOST_CELLS = 2_000;

function sideOf(written: Row<RowBody>["spans"], lowered: Lowered, voice: Voice): Side {
  if (written === "else") return { spans: "else", range: "Other" };
  const boundOf = (bound: Expression | undefined, open: number) => {
    const value = bound ? (constantIn(lowered, bound) ?? sayExpression(bound, voice)) : open;
    return typeof value === "string" ? plainName(value) : value;
  };
  const bounds = written.map(({ from, to }) => [boundOf(from, -Infinity), boundOf(to, Infinity)] as const);
  if (bounds.flat().every((bound) => typeof bound === "number")) {
    const spans = merged((bounds as unknown as Span[]).filter(([from, to]) => from <= to));
    return { spans, range: showSpans(spans) };
  }
  const say = ([from, to]: (typeof bounds)[0]) =>
    from === to
      ? from
      : from === -Infinity
        ? `${to} or less`
        : to === Infinity
          ? `${from} or more`
          : `${from} to ${to}`;
  return { spans: undefined, range: bounds.map(say).join(", ") };
}

const holds = ({ spans }: Side, value: number) =>
  spans === "else" || spans!.some(([from, to]) => from <= value && value <= to);

const isAgain = ({ again }: Site, body: RowBody) =>
  Array.isArray(body) &&
  body.length === 1 &&
  body.every(
    (one) => one.kind === "assign" && one.name.key === again && textAt(one.value.place).toLowerCase() === "true",
  );

/** One roll of dice alone. Nothing if the rows leave a gap, since the table is then used only for some rolls. */
function rolledRows(rows: PrintedRow[], sides: Side[], roll: Roll, mayLeaveGaps: boolean): PrintedRow[] | undefined {
  const listed = sides.map(({ spans }) => ({ label: "", spans: spans === "else" ? [] : spans! }));
  const gaps = gapsOf(roll, listed);
  if (gaps.length > 0 && !mayLeaveGaps && !sides.some(({ spans }) => spans === "else")) return undefined;
  const all = rows.map((row, at) => ({ ...row, spans: sides[at]!.spans === "else" ? gaps : listed[at]!.spans }));
  const standing =
    1 -
    chanceOfRows(
      roll,
      all.filter(({ rollsAgain }) => rollsAgain),
    );
  const [least, most] = [roll.values[0]!, roll.values.at(-1)!];
  const closed = ([from, to]: Span): Span => [
    from === -Infinity ? Math.min(least, to) : from,
    to === Infinity ? Math.max(most, from) : to,
  ];
  const kept = all.filter(({ spans }) => spans.length > 0);
  return kept.map(({ spans, ...row }) => ({
    ...row,
    range: showSpans(spans),
    chance: row.rollsAgain ? 0 : Math.min(1, chanceOfRows(roll, [{ label: "", spans }]) / standing),
    totals: spans.map(closed),
  }));
}

/** The runs of a side's totals within which the same rows apply. */
function stretchesAlong(sides: Side[], roll: Roll): Span[] {
  const spans = sides.flatMap((side) => (side.spans === "else" ? [] : side.spans!));
  const hasElse = sides.some((side) => side.spans === "else");
  const all = hasElse ? [...spans, ...gapsOf(roll, [{ label: "", spans }])] : spans;
  const edges = [...new Set(all.flatMap(([from, to]) => [from, to + 1]))].toSorted((a, b) => a - b);
  return edges
    .slice(1)
    .flatMap((next, at): Span[] =>
      all.some(([from, to]) => from <= edges[at]! && next - 1 <= to) ? [[edges[at]!, next - 1]] : [],
    );
}

function gridOf(rows: PrintedRow[], sides: Side[][], rolls: Roll[]): Pick<PrintedTable, "rows" | "grid"> | undefined {
  const [down, across] = rolls.map((roll, side) =>
    stretchesAlong(
      sides.map((pair) => pair[side]!),
      roll,
    ),
  ) as [Span[], Span[]];
  if (down.length * across.length > MOST_CELLS) return undefined;
  const ranked = upTo(rows.length).toSorted((a, b) =>
    sum([a, b].map((row, at) => (1 - 2 * at) * sides[row]!.filter(({ spans }) => spans === "else").length)),
  );
  const inside = ([from, to]: Span) => (Number.isFinite(from) ? from : to);
  const chances = rows.map(() => 0);
  const shareOf = (span: Span, side: number) => chanceOfRows(rolls[side]!, [{ label: "", spans: [span] }]);
  const cells = down.map((first) =>
    across.map((second) => {
      const row =
        ranked.find((at) => holds(sides[at]![0]!, inside(first)) && holds(sides[at]![1]!, inside(second))) ?? -1;
      if (row >= 0) chances[row]! += shareOf(first, 0) * shareOf(second, 1);
      return row;
    }),
  );
  if (Math.abs(sum(chances) - 1) > 1e-9) return undefined;
  const grid = {
    rolls: [rolls[0]!.dice, rolls[1]!.dice] as [string, string],
    down: down.map(showSpan),
    across: across.map(showSpan),
    cells,
  };
  return { rows: rows.map((row, at) => ({ ...row, chance: chances[at]! })), grid };
}

/** Nothing for dice with too many totals to list. */
function rollsOf(dice: string[]): Roll[] | undefined {
  const problems = new Problems();
  return problems.attempt(() => dice.map((one) => rollOf(one)));
}

function printed(site: Site, lowered: Lowered, plain: PlainRolls, telling: Telling): Pending {
  const { name, title, subjects } = site;
  const { voice } = telling;
  const isTwoWay = site.rows.some(({ by }) => by);
  const sides = site.rows.map(({ spans, by }) =>
    (isTwoWay ? [spans, by ?? "else"] : [spans]).map((side) => sideOf(side, lowered, voice)),
  );
  const rows = site.rows.map(({ body }, at): PrintedRow => ({
    range: sides[at]!.map(({ range }) => range).join(" by "),
    ...(isAgain(site, body) ? { label: AGAIN, rollsAgain: true } : sayRow(body, telling)),
    chance: null,
  }));
  const dice = subjects.map((one) => plain.of(one));
  const isAlike = dice.length > 0 && dice.every((one) => one && one.join() === dice[0]!.join());
  const rolls = isAlike && sides.flat().every(({ spans }) => spans) ? rollsOf(dice[0]!) : undefined;
  const overlaps = site.statements.length > 1;
  const ofOne = rolls?.length === 1 ? rolledRows(rows, sides.flat(), rolls[0]!, overlaps) : undefined;
  const rolled = ofOne
    ? { rows: overlaps ? ofOne.toSorted((a, b) => a.totals![0]![0] - b.totals![0]![0]) : ofOne }
    : rolls?.length === 2
      ? gridOf(rows, sides, rolls)
      : undefined;
  const notes = overlaps ? ["Every row that holds the total applies."] : [];
  if (rolled)
    return {
      table: { name, title, roll: dice[0]!.join(" by "), isDice: true, ...rolled, notes },
      places: [],
      spans: [],
    };
  const said = new Set(subjects.map((one) => one.map((subject) => sayExpression(subject, voice)).join(" by ")));
  const isThere = (_: unknown, at: number) => sides[at]!.every(({ range }) => range !== "");
  const spans = sides
    .filter(isThere)
    .map(([first, second]) => (!second && Array.isArray(first!.spans) ? first!.spans : undefined));
  const table = {
    name,
    title,
    roll: said.size === 1 ? [...said][0]! : "Value",
    isDice: false,
    rows: rows.filter(isThere),
    notes,
  };
  return { table, places: site.rows.filter(isThere).map(({ place }) => place), spans };
}

export const tableNamed = <T extends { name: string }>(all: T[], name: string): T =>
  all.find((one) => keyOf(one.name) === keyOf(name)) ??
  refuse(
    `There is no table called \`${name}\`.`,
    undefined,
    suggestOneOf(
      name,
      all.map((one) => one.name),
    ),
  );

/** Each `table` and `on` block that the rules use, with its bounds worked out. */
export async function printedTables(system: System, options: PrintOptions = {}): Promise<PrintedTable[]> {
  checkOptions(options);
  const lowered = lowerSystem(system);
  const sites = sitesOf(lowered.symbols);
  const titleOf: Telling["titleOf"] = (what) =>
    sites.find(({ name, statements }) => (typeof what === "string" ? keyOf(name) === what : statements.includes(what)))
      ?.title;
  const verdictOn = (condition: Expression) => {
    const isLocal = nodesIn(condition).some(
      (node) => node.kind === "call" || ("name" in node && system.rules.locals.has(node.name)),
    );
    const value = isLocal ? undefined : constantIn(lowered, condition);
    return value === undefined ? undefined : value !== 0;
  };
  const [plain, telling] = [new PlainRolls(lowered), { voice: voiceOfRules(system), titleOf, verdictOn }];
  const chosen = options.name === undefined ? sites.filter(({ isUsed }) => isUsed) : [tableNamed(sites, options.name)];
  const all = chosen.map((site) => printed(site, lowered, plain, telling));
  return withChancesInPlay(system, all, options);
}
