import type { Figure } from "../figures/figure.js";
import { figureAsHtml, scrollingTable, WIDTHS } from "../figures/html.js";
import { addReadOuts } from "../figures/read-outs.js";
import { FIGURE_CSS, THEME_CSS } from "../figures/style.js";
import { tableAsHtml } from "../output/table.js";
import { escapeHtml } from "../text/escape.js";
import { rulesAsHtml, storyAsHtml } from "./listing.js";
import type { Block, Page } from "./page.js";
import { PAGE_CSS } from "./style.js";

export interface Link {
  href: string;
  text: string;
}

export interface PageOptions {
  document: Document;
  /** Where the index is, if this is one page of several. */
  index?: string | undefined;
  /** Links to the live notebook. */
  notebooks?: Link[] | undefined;
}

/** How Bardo knows a page of its own. */
export const SIGNATURE = '<meta name="generator" content="Bardo">';
const MOST = { bytes: 980_000, title: 300, summary: 3_000 };
const PROSE_LETTERS = 16;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/** Runs in the page, before it is drawn. The choice is kept under the notebook's key, where the browser allows. */
function addThemeButton(page: Document): void {
  const root = page.documentElement;
  const kept = (theme?: string) => {
    try {
      if (theme) localStorage.setItem("bardo.theme", theme);
      return theme ?? localStorage.getItem("bardo.theme");
    } catch {
      return theme;
    }
  };
  const choose = (theme: string | null | undefined) => theme && (root.dataset.theme = theme);
  choose(kept());
  // Without scripts the button could do nothing, so it is hidden until now.
  const button = page.querySelector<HTMLElement>(".site button")!;
  button.hidden = false;
  button.addEventListener("click", () =>
    choose(kept(getComputedStyle(root).colorScheme === "dark" ? "light" : "dark")),
  );
}

const bytesIn = (text: string) => new TextEncoder().encode(text).length;
const isFigure = (block: Block): block is Figure => typeof block === "object" && "series" in block;

const clipped = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** A block as HTML. `width` is for a figure that is drawn small. */
type Draw = (block: Block, width?: number) => string;

/** The page as one file, which needs no network and reads without scripts. */
export function pageAsHtml(given: Page, options: PageOptions): string {
  const page = { ...given, title: clipped(given.title, MOST.title), summary: clipped(given.summary, MOST.summary) };
  const drawn = new Map<Block, string>();
  const ids = new Set<string>();
  const drawFigure = (figure: Figure, width?: number) => {
    let { id } = figure;
    while (ids.has(id)) id += "-again";
    ids.add(id);
    return figureAsHtml({ ...figure, id }, { document: options.document, width });
  };
  const draw: Draw = (block, width) => {
    if (Array.isArray(block))
      return block.length === 1
        ? draw(block[0]!)
        : `<div class="grid">${block.map((figure) => draw(figure, WIDTHS.narrow)).join("\n")}</div>`;
    if (!drawn.has(block)) drawn.set(block, isFigure(block) ? drawFigure(block, width) : blockAsHtml(block));
    return drawn.get(block)!;
  };
  const whole = shell(page, options, draw);

  // A page that would be too large gives up its largest blocks, and says which.
  let excess = bytesIn(whole) - MOST.bytes;
  if (excess <= 0) return whole;
  for (const [block, html] of [...drawn].toSorted((a, b) => b[1].length - a[1].length)) {
    if (excess <= 0) break;
    const what = isFigure(block) ? `the figure “${clipped(block.title, MOST.title)}”` : "a long passage";
    const notice = `<p class="note">Left out to keep this page small: ${escapeHtml(what)}.</p>`;
    drawn.set(block, notice);
    excess -= bytesIn(html) - bytesIn(notice);
  }
  return shell(page, options, draw);
}

function shell({ title, summary, opening, sections: all, footnote }: Page, options: PageOptions, draw: Draw): string {
  const isShown = (block: Block) => block !== "" && !(Array.isArray(block) && block.length === 0);
  const blocks = (some: Block[]) =>
    some
      .filter(isShown)
      .map((block) => draw(block))
      .join("\n");
  const sections = all.filter((section) => section.blocks.some(isShown));
  const link = (href: string | undefined, text: string) =>
    href ? `<a href="${escapeHtml(href)}">${escapeHtml(text)}</a>` : "";
  const notebooks = (options.notebooks ?? []).map(({ href, text }) => link(href, text));
  const contents = sections.map(({ heading }, index) => link(`#${index + 1}`, heading));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${escapeHtml(title)}</title>
<style>${THEME_CSS}\n${FIGURE_CSS}\n${PAGE_CSS}</style>
</head>
<body>
<nav class="site" aria-label="Site"><b>Bardo</b>${link(options.index, "All reports")}${notebooks.join("")}<button type="button" hidden>Light or dark</button></nav>
<script>(${String(addThemeButton)})(document);addEventListener("DOMContentLoaded",()=>(${String(addReadOuts)})(document))</script>
<main>
<h1>${escapeHtml(title)}</h1>
<p class="summary">${escapeHtml(summary)}</p>
${blocks(opening)}
${contents.length > 2 ? `<nav aria-label="Contents">${contents.join("")}</nav>` : ""}
${sections.map((one, index) => `<section id="${index + 1}">\n<h2>${escapeHtml(one.heading)}</h2>\n${blocks(one.blocks)}\n</section>`).join("\n")}
</main>
<footer>${escapeHtml(footnote ?? "")} Made with Bardo.</footer>
</body>
</html>
`;
}

function blockAsHtml(block: Exclude<Block, Figure | Figure[]>): string {
  if (typeof block === "string") return `<p>${escapeHtml(block)}</p>`;
  if ("facts" in block) {
    const facts = block.facts.map(({ number, text }) => `<li><b>${escapeHtml(number)}</b> ${escapeHtml(text)}</li>`);
    return facts.length > 0 ? `<ul class="facts">${facts.join("\n")}</ul>` : "";
  }
  if ("flag" in block) {
    const items = [block.text].flat().map(escapeHtml);
    const text = items.length === 1 ? items[0] : `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
    return items.length > 0
      ? `<div class="${block.isPlain ? "flag plain" : "flag"}"><b>${escapeHtml(block.flag)}</b> ${text}</div>`
      : "";
  }
  if ("table" in block) {
    const note = block.note ? `<p class="note">${escapeHtml(block.note)}</p>` : "";
    // On a phone, each row of a table of sentences becomes a block, with its columns' names.
    const { head, rows } = block.table;
    const isProse =
      head.filter((_, column) => rows.some((row) => String(row[column]).length > PROSE_LETTERS)).length > 1 &&
      head.length > 2;
    const table = isProse ? tableAsHtml(block.table, true) : scrollingTable(block.table, block.caption);
    return `<figure class="listing${isProse ? " prose" : ""}"><figcaption><h3>${escapeHtml(block.caption)}</h3></figcaption>${table}${note}</figure>`;
  }
  if ("story" in block) return storyAsHtml(block.story, block.file);
  if ("source" in block) return rulesAsHtml(block.source);
  const links = block.links.map(
    ({ href, title, text }) =>
      `<li><a href="${escapeHtml(href)}">${escapeHtml(title)}</a><p>${escapeHtml(text)}</p></li>`,
  );
  return `<ul class="links">${links.join("\n")}</ul>`;
}
