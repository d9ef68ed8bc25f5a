import { quote } from "../language/words.js";
import { tidy } from "../text/tidy.js";
import { tunableBounds } from "./bounds.js";
import { gapsOf } from "./coverage.js";
import { labelsFor } from "./labels.js";
import { Names } from "./names.js";
import { extentOf, merged, showSpans } from "./ranges.js";
import { sayModifiers } from "./roll-text.js";
import type { Modifier, Roll, RollTable, Row } from "./table.js";

type Titled = RollTable & { title: string };

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Wraps at about 100 columns. */
const comment = (text: string): string[] =>
  tidy(text)
    .match(/\S.{0,97}(?= |$)|\S+/g)!
    .map((line) => `# ${line}`);

export interface WrittenRow {
  range: string;
  mark: string;
  label: string;
  /** The row's whole text, if its label is only a part. */
  text?: string;
}

interface Part {
  roll: string;
  rows: WrittenRow[];
  settings: string[];
  declarations: string[];
  body: string[];
}

/** Rows that overlap cannot share an `on`, so they go into as few as will hold them. */
function layersOf(rows: readonly Row[]): Row[][] {
  const layers: Row[][] = [];
  for (const row of rows.toSorted((a, b) => extentOf(a.spans)[0] - extentOf(b.spans)[0])) {
    const free = layers.find((layer) => extentOf(layer.at(-1)!.spans)[1] < extentOf(row.spans)[0]);
    if (free) free.push(row);
    else layers.push([row]);
  }
  return layers;
}

class Writer {
  readonly names = new Names();
  /** Tables that add the same thing share its setting. */
  private readonly modifiers = new Map<string, string>();

  private rollOf({ dice, modifiers }: Roll, declarations: string[]): string {
    return dice + sayModifiers(modifiers, (one) => this.settingFor(one, declarations));
  }

  private settingFor({ label, value }: Modifier, declarations: string[]): string {
    const key = `${value} ${label.toLowerCase()}`;
    if (!this.modifiers.has(key)) {
      this.modifiers.set(key, this.names.forLabels([label], "modifier")[0]!);
      declarations.push(`param ${this.modifiers.get(key)} = ${value} ${quote(label)}`);
    }
    return this.modifiers.get(key)!;
  }

  private bodyOf(table: RollTable, dice: string, lineOf: (row: Row) => string): string[] {
    const { rows, overlaps, rollsAgain } = table;
    const again = rollsAgain ? this.names.take("roll_again") : undefined;
    const on = (subject: string, lines: string[]) => [`on ${subject}:`, ...indented(lines)];
    const looped = (turn: string[]) =>
      again ? [`let ${again} = true`, `while ${again}:`, ...indented([`${again} = false`, ...turn])] : turn;
    if (!overlaps) return looped(on(dice, [...rows.map(lineOf), ...(again ? [`else: ${again} = true`] : [])]));
    const roll = this.names.take("roll");
    const gaps = gapsOf(table.roll, rows);
    const layers = [
      ...layersOf(rows).map((layer) => layer.map(lineOf)),
      ...(again ? [[`${showSpans(gaps)}: ${again} = true`]] : []),
    ];
    return looped([`let ${roll} = ${dice}`, ...layers.flatMap((lines) => on(roll, [...lines, "else: pass"]))]);
  }

  partFor(table: RollTable, tunable: boolean): Part {
    const texts = table.rows.map(({ label }) => label);
    const [marks, labels] = [this.names.forLabels(texts, "row"), labelsFor(texts)];
    const rows = table.rows.map(({ spans, by, label: text }, at): WrittenRow => ({
      range: [spans, ...(by ? [by] : [])].map((side) => showSpans(merged(side))).join(" by "),
      mark: marks[at]!,
      label: labels[at]!,
      ...(labels[at] !== text && { text }),
    }));
    const written = new Map(table.rows.map((row, at) => [row, rows[at]!]));
    const bounds = tunable ? tunableBounds(table, (row) => written.get(row)!, this.names) : undefined;
    const lineOf = (row: Row) => {
      const { range, mark, label, text } = written.get(row)!;
      return `${bounds?.ranges.get(row)!.join(", ") ?? range}: mark ${mark} ${quote(label)}${text ? ` ${quote(text)}` : ""}`;
    };
    const declarations: string[] = [];
    const roll = [table.roll, ...(table.by ? [table.by] : [])]
      .map((one) => this.rollOf(one, declarations))
      .join(" by ");
    declarations.push(...(bounds?.declarations ?? []));
    return { roll, rows, settings: bounds?.settings ?? [], declarations, body: this.bodyOf(table, roll, lineOf) };
  }
}

export interface Written {
  rules: string;
  /** `name` is its `def`, if it has one. */
  parts: (Pick<Part, "roll" | "rows" | "settings"> & { name?: string | undefined })[];
}

/** With `asDefs`, each table is a `def`, and a rebirth rolls on them all. */
export function writeRules(
  title: string,
  notes: string[],
  tables: Titled[],
  options: { tunable: boolean; asDefs: boolean },
): Written {
  const writer = new Writer();
  const defs = options.asDefs
    ? writer.names.forLabels(
        tables.map((table) => table.title),
        "table",
      )
    : [];
  const parts = tables.map((table, at) => ({ ...writer.partFor(table, options.tunable), name: defs[at] }));
  const fate = writer.names.take(parts.some(({ rows }) => rows.some(({ mark }) => mark === "lost")) ? "gone" : "lost");
  const onBounds =
    "A setting that ends in `_to` is the highest roll of one row, and the next row starts just above it. A row that its neighbours squeeze out never comes up.";
  const paragraphs = [
    [`system ${quote(title)}`],
    [...notes, ...(options.asDefs ? [] : tables[0]!.notes)].flatMap(comment),
    [...(options.tunable ? comment(onBounds) : []), ...parts.flatMap(({ declarations }) => declarations)],
    [
      `# To make a row fatal, take the # off the next line, and write \`end ${fate}\` in place of the row's mark.`,
      `# fate ${fate} "Lost for good"`,
    ],
    ...defs.map((name, at) => [
      ...[tables[at]!.title, ...tables[at]!.notes].flatMap(comment),
      `def ${name}():`,
      ...indented(parts[at]!.body),
    ]),
    ["rebirth:", ...indented(options.asDefs ? defs.map((name) => `${name}()`) : parts[0]!.body)],
  ];
  const rules = paragraphs.filter((lines) => lines.length > 0).map((lines) => `${lines.join("\n")}\n`);
  return { rules: rules.join("\n"), parts };
}
