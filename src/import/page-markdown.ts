import type { Token } from "markdown-it";
import type { Place } from "../language/diagnostic.js";
import { splitAtBars } from "./cells.js";
import { htmlPage } from "./page-html.js";
import { blankAt, type CellLine, type Page, type TextLine } from "./page.js";
import { BULLET, isDecoration, markdown, plainText } from "./plain.js";
import { leadingRange } from "./ranges.js";

// Markdown, of which plain text and CSV are the case with no markup.

function frontMatterOf(places: readonly Place[]): { length: number; title?: string | undefined } {
  const sources = places.map(({ source }) => source.trimEnd());
  const first = sources.findIndex(Boolean);
  const opens =
    /^(?:---|\+\+\+)$/.test(sources[first] ?? "") && /^[a-z_][\w -]*(?::(?: |$)| = )/i.test(sources[first + 1] ?? "");
  const length = opens ? sources.indexOf(sources[first]!, first + 1) + 1 : 0;
  const titles = sources.slice(0, length).map((source) => /^title ?[:=] *(["']?)(.+)\1$/i.exec(source)?.[2]);
  return { length, title: titles.find(Boolean) };
}

function lineOf(place: Place): TextLine {
  const source = place.source.trim().replace(/^(?:> ?)+(?!\d+ )/, "");
  const hashes = /^#+ /.exec(source)?.[0] ?? "";
  const plain = isDecoration(source) ? "" : plainText(source.slice(hashes.length).replace(BULLET, ""));
  // A spreadsheet quotes a whole line that has a comma in it.
  const unquoted = /^"\d.*"$/.test(plain) ? plain.slice(1, -1).replaceAll('""', '"') : plain;
  const text = /^[",; ]*$/.test(plain) ? "" : unquoted.replace(/^#(?=\d)/, "");
  return {
    text,
    place,
    isBullet: text !== "" && BULLET.test(source),
    level: text ? Math.max(0, hashes.length - 1) : 0,
  };
}

/** Markdown drops the cells that a row has too many, so they are taken from its source. */
function gridOf(tokens: readonly Token[], start: number, places: readonly Place[]): CellLine[] {
  const grid: CellLine[] = [];
  for (let at = start; tokens[at]!.type !== "table_close"; at++) {
    const { type, map, content } = tokens[at]!;
    if (type === "tr_open") grid.push({ cells: [], place: places[map![0]]! });
    else if (type === "inline") grid.at(-1)!.cells.push(plainText(content));
  }
  return grid.map(({ cells, place }) => {
    const more = splitAtBars(place.source.replace(/^[\s>]+/, ""))
      .slice(cells.length)
      .map(plainText);
    return { cells: [...cells, ...more], place, isTooWide: more.some(Boolean) };
  });
}

export function markdownPage(places: readonly Place[]): Page {
  const { length, title } = frontMatterOf(places);
  const source = places.map((place, at) => (at < length ? "" : place.source)).join("\n");
  const lines = places.map((place, at) => (at < length ? blankAt(place) : lineOf(place)));
  const clear = ([from, to]: [number, number]) => {
    for (let at = from; at < to; at++) lines[at] = { ...lines[at]!, ...blankAt(places[at]!) };
  };

  const tokens = markdown.parse(source, {});
  for (const [at, { type, tag, map, markup, content }] of tokens.entries()) {
    if (!map) continue;
    const [from, to] = map;
    const isUnderlined = type === "heading_open" && !markup.startsWith("#");
    if (type.endsWith("_list_open")) for (const line of lines.slice(from, to)) line.list = at;
    else if (isUnderlined && to - from === 2 && !leadingRange(lines[from]!.text)) lines[from]!.level = Number(tag[1]);
    else if (type === "html_block" && /^\s*<(?:!--|script|style)/i.test(content)) clear(map);
    else if (type === "table_open") {
      clear(map);
      lines[from]!.grid = gridOf(tokens, at, places);
    }
  }
  if (/<table[\s>]/i.test(source))
    for (const [{ place, grid }, end] of htmlPage(source, places[0]!.file).ends) {
      const first = lines[place.line - 1]!;
      const caption = lines.slice(place.line - 1, end).find((line) => /<caption/i.test(line.place.source));
      clear([place.line - 1, end]);
      const head =
        caption && caption.place.line < grid![0]!.place.line ? [{ cells: [caption.text], place: caption.place }] : [];
      const cleaned = grid!.map((line) => ({ ...line, cells: line.cells.map(plainText) }));
      // Tables that share a line are kept together, and parted again by their numbering.
      lines[place.line - 1]!.grid = [...(first.grid ?? []), ...head, ...cleaned];
    }
  return { title: title && plainText(title), lines, isWebPage: length > 0 };
}
