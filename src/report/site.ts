import { type Link, pageAsHtml, type PageOptions } from "./html.js";
import type { Page } from "./page.js";

export interface SiteOptions {
  /** What the index says, above its list of pages. By default it opens with the first three pages' leading figures. */
  index?: Partial<Pick<Page, "title" | "summary" | "opening" | "footnote">> | undefined;
  /** The address of a notebook for the pages to link to. By default, one is written beside them if any names its rules. */
  notebook?: string | undefined;
}

const MOST_LEADS = 3;

/** Safe in any file system and address, and different from those taken, whatever the letter case. */
function fileNameOf(name: string, taken: Set<string>): string {
  const plain =
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_]+/gu, "-")
      .slice(0, 60)
      .replace(/^-|-$/g, "") || "report";
  let file = `${plain}.html`;
  for (let count = 2; taken.has(file); count++) file = `${plain}-${count}.html`;
  taken.add(file);
  return file;
}

interface Surroundings extends Pick<PageOptions, "document"> {
  /** For each page, its links to the notebook. */
  notebooks: Link[][];
}

/** Each file's name and text. A lone page is its own `index.html`. */
export function siteFiles(pages: Page[], options: SiteOptions & Surroundings): Map<string, string> {
  const { document, notebook, notebooks } = options;
  if (pages.length === 1 && !options.index)
    return new Map([["index.html", pageAsHtml(pages[0]!, { document, notebooks: notebooks[0] })]]);
  const taken = new Set(["index.html", ...(notebook ? [notebook] : [])]);
  const files = pages.map(({ name }) => fileNameOf(name, taken));
  const links = pages.map(({ title, summary }, at) => ({ href: encodeURIComponent(files[at]!), title, text: summary }));
  const leads = pages.flatMap(({ lead }) => lead ?? []);
  const index: Page = {
    name: "index",
    title: "Reports",
    summary: "The odds under each set of rules.",
    ...options.index,
    opening: options.index?.opening ?? leads.slice(0, MOST_LEADS),
    sections: [{ heading: "The reports", blocks: [{ links }] }],
  };
  return new Map([
    ...pages.map(
      (page, at) =>
        [files[at]!, pageAsHtml(page, { document, notebooks: notebooks[at], index: "index.html" })] as const,
    ),
    ["index.html", pageAsHtml(index, { document, notebooks: notebook ? [{ href: notebook, text: "Notebook" }] : [] })],
  ]);
}
