import { Parser } from "htmlparser2";
import type { Place } from "../language/diagnostic.js";
import { tidy } from "../text/tidy.js";
import { blankAt, type CellLine, MOST_COLUMNS, type Page, type TextLine } from "./page.js";
import { BLOCK_TAG, raised } from "./plain.js";
import { wholeRange } from "./ranges.js";
import { lineAt } from "./table.js";

type Attributes = Record<string, string>;

interface Cell {
  text: string;
  columns: number;
  rows: number;
}

interface OpenTable {
  line: number;
  rows: { line: number; cells: Cell[] }[];
  cell: Cell | undefined;
  /** It holds another table, so it only lays out the page. */
  isLayout: boolean;
}

export interface HtmlPage extends Page {
  /** The last line of each table's source. */
  ends: Map<TextLine, number>;
}

const UNSEEN = /^(?:script|style|template|svg|nav|select|noscript)$/;

const countIn = (value: string | undefined) => Math.max(1, Number.parseInt(value ?? "", 10) || 1);

/** Gives merged cells their columns. Text that spans rows is in each of them, and a range only in the first. */
function gridOf({ rows }: OpenTable, placeOf: (line: number, text: string) => Place): CellLine[] {
  const above: ({ text: string; left: number } | undefined)[] = [];
  return rows.map(({ line, cells: own }) => {
    const [cells, merged]: [string[], number[]] = [[], []];
    const fillSpanned = () => {
      for (let held; (held = above[cells.length]) && held.left-- > 0;) cells.push(held.text);
    };
    for (const cell of own.slice(0, MOST_COLUMNS)) {
      fillSpanned();
      for (let column = 0; column < Math.min(cell.columns, MOST_COLUMNS); column++) {
        const text = column === 0 ? tidy(cell.text) : "";
        above[cells.length] = { text: wholeRange(text) ? "" : text, left: cell.rows - 1 };
        if (column > 0) merged.push(cells.length);
        cells.push(text);
      }
    }
    fillSpanned();
    return { cells, merged, place: placeOf(line, cells.join(" | ")) };
  });
}

/** Turns tags into the lines that a browser would show. */
class HtmlReader {
  readonly page: HtmlPage = { title: undefined, lines: [], isWebPage: true, ends: new Map() };
  private readonly tables: OpenTable[] = [];
  private readonly lists: { id: number; next: number | undefined }[] = [];
  private readonly depths = { unseen: 0, sup: 0, pre: 0, title: 0 };
  private open = { text: "", marker: "", level: 0, line: 1 };
  private listCount = 0;

  constructor(
    private readonly file: string,
    private readonly lineNow: () => number,
  ) {}

  private readonly placeOf = (line: number, text: string) => lineAt(this.file, line, text);

  endLine(): void {
    const { marker, level, line } = this.open;
    const own = tidy(this.open.text);
    if (!own) return;
    const isBullet = marker === "- ";
    const text = isBullet ? own : marker + own;
    this.page.lines.push({ text, place: this.placeOf(line, text), isBullet, level, list: this.lists.at(-1)?.id });
    this.open = { text: "", marker: "", level: 0, line };
  }

  private enter(name: string, step: number): void {
    if (UNSEEN.test(name)) this.depths.unseen += step;
    else if (name === "sup" || name === "pre" || name === "title") this.depths[name] += step;
  }

  /** A cell of a layout table holds ordinary text. */
  private get cell(): Cell | undefined {
    const table = this.tables.at(-1);
    return table?.isLayout ? undefined : table?.cell;
  }

  private openTable(): void {
    const outer = this.tables.at(-1);
    if (outer && !outer.isLayout) {
      this.open = { ...this.open, text: outer.cell?.text ?? "", line: this.lineNow() };
      outer.isLayout = true;
    }
    this.endLine();
    this.tables.push({ line: this.lineNow(), rows: [], cell: undefined, isLayout: false });
  }

  onopentag(name: string, attributes: Attributes): void {
    this.enter(name, 1);
    if (this.depths.unseen > 0 || !BLOCK_TAG.test(name)) return;
    const table = this.tables.at(-1);
    if (name === "table") return this.openTable();
    // A clipboard may hold rows without their table.
    if (name === "tr" && !table) this.openTable();
    if (name === "tr") this.tables.at(-1)!.rows.push({ line: this.lineNow(), cells: [] });
    else if (table && (name === "td" || name === "th")) {
      if (table.rows.length === 0) table.rows.push({ line: this.lineNow(), cells: [] });
      table.cell = { text: "", columns: countIn(attributes.colspan), rows: countIn(attributes.rowspan) };
      table.rows.at(-1)!.cells.push(table.cell);
    }
    if (this.cell) return void (this.cell.text += " ");
    this.endLine();
    const list = this.lists.at(-1);
    if (name === "ol" || name === "ul") {
      const start = Number.parseInt(attributes.start ?? "1", 10);
      this.lists.push({ id: this.listCount++, next: name === "ol" ? start : undefined });
    } else if (name === "li") {
      if (list && Number(attributes.value)) list.next = Number(attributes.value);
      this.open.marker = list?.next === undefined ? "- " : `${list.next++}. `;
    } else if (/^h\d$/.test(name)) this.open.level = Number(name[1]);
  }

  closeTable(): boolean {
    const table = this.tables.pop();
    if (table && !table.isLayout) {
      const entry = { ...blankAt(this.placeOf(table.line, "")), grid: gridOf(table, this.placeOf) };
      this.page.lines.push(entry);
      this.page.ends.set(entry, this.lineNow());
    }
    return table !== undefined;
  }

  onclosetag(name: string): void {
    const isUnseen = this.depths.unseen > 0;
    this.enter(name, -1);
    if (isUnseen || !BLOCK_TAG.test(name)) return;
    if ((name === "td" || name === "th") && this.cell) this.tables.at(-1)!.cell = undefined;
    if (this.cell) return void (this.cell.text += " ");
    this.endLine();
    if (name === "table") this.closeTable();
    else if (name === "ol" || name === "ul") {
      this.lists.pop();
      if (this.lists.length === 0) this.page.lines.push(blankAt(this.placeOf(this.lineNow(), "")));
    } else if (/^h\d$/.test(name)) this.open.level = 0;
  }

  ontext(source: string): void {
    const { unseen, sup, pre, title } = this.depths;
    if (unseen > 0) return;
    const text = sup > 0 ? raised(source) : source;
    if (title > 0) this.page.title = (this.page.title ?? "") + text;
    else if (this.cell) this.cell.text += text;
    else
      for (const [at, part] of (pre > 0 ? text.split("\n") : [text]).entries()) {
        if (at > 0) this.endLine();
        if (!/\S/.test(this.open.text)) this.open.line = this.lineNow() + at;
        this.open.text += part;
      }
  }
}

/** `html` has `\n` for its line ends. */
export function htmlPage(html: string, file: string): HtmlPage {
  let [line, lineEnd] = [1, html.indexOf("\n")];
  const lineNow = () => {
    for (; lineEnd >= 0 && lineEnd < parser.startIndex; line++) lineEnd = html.indexOf("\n", lineEnd + 1);
    return line;
  };
  const reader = new HtmlReader(file, lineNow);
  const parser: Parser = new Parser(reader);
  parser.end(html);
  reader.endLine();
  while (reader.closeTable());
  return { ...reader.page, title: tidy(reader.page.title ?? "") || undefined };
}
