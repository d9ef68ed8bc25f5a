import { join } from "node:path";
import { parseHTML } from "linkedom";
import { MOST } from "../notebook/notebook.js";
import type { Link } from "../report/html.js";
import type { Page } from "../report/page.js";
import { siteFiles, type SiteOptions } from "../report/site.js";
import type { System } from "../system/system.js";
import { notebookLink, notebookPage } from "./notebook.js";
import { type Output, writeFiles, type WriteOptions } from "./write.js";

const NOTEBOOK = "notebook.html";
/** A link holds the whole rules, and one longer than this would crowd the page's figures out. */
const LONGEST_LINK = 200_000;

const openingOf = ({ notebook }: Page) => ({
  lives: notebook?.lives && Math.min(notebook.lives, MOST.lives),
  seed: notebook?.seed,
  souls: notebook?.souls && Math.min(notebook.souls, MOST.souls),
  method: notebook?.method,
});

async function linksTo(address: string, page: Page): Promise<Link[]> {
  const systems = page.notebook?.systems ?? [];
  const links = await Promise.all(
    systems.map(async (system) => ({
      href: address + (await notebookLink(system, openingOf(page))),
      text: systems.length > 1 ? `${system.rules.title} in the notebook` : "Change these rules in the notebook",
    })),
  );
  const usable = links.filter(({ href }) => href.length <= LONGEST_LINK);
  return usable.length > 0 ? usable : [{ href: address, text: "Notebook" }];
}

export interface NotebookChoice {
  /** What the notebook shows when it is opened with no link. By default, the first page's rules. */
  opensOn?: System | undefined;
}

/** Writes the pages, their index and their notebook, all or none. Gives the index's path. */
export async function writeSite(
  folder: string,
  pages: Page[],
  options: SiteOptions & WriteOptions & NotebookChoice = {},
): Promise<string> {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  const first = options.notebook ? undefined : pages.find((page) => page.notebook?.systems.length);
  const notebook = first ? NOTEBOOK : options.notebook;
  const notebooks = notebook ? await Promise.all(pages.map((page) => linksTo(notebook, page))) : [];
  const files = siteFiles(pages, { ...options, document, notebook, notebooks });
  if (first) files.set(NOTEBOOK, notebookPage(options.opensOn ?? first.notebook!.systems[0]!, openingOf(first)));
  const outputs = [...files].map(([name, content]): Output => ({ path: join(folder, name), kind: "markup", content }));
  await writeFiles(outputs, options);
  return join(folder, "index.html");
}
