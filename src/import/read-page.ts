import { refuse } from "../language/diagnostic.js";
import { linesOf } from "../language/outline.js";
import { grouped } from "../text/numbers.js";
import { htmlPage } from "./page-html.js";
import { markdownPage } from "./page-markdown.js";
import type { Page } from "./page.js";
import { isRules } from "./recognise.js";
import { IMPORT_LIMITS, lineAt } from "./table.js";

const FORUM_CELLS = /\[\/t[dh]\] *\[t[dh]\]/gi;

/** Markdown may open with a tag too, but then it has headings or tables of its own. */
export const isHtml = (text: string): boolean =>
  /^\s*<(?:!doctype|\?xml|html|meta)\b/i.test(text) ||
  (/^\s*<(?:!--|[a-z][\w-]*[\s>])/i.test(text) &&
    /<(?:table|tr|[uo]l)[\s>]|>\s*$/i.test(text) &&
    !/^(?:#{1,6} |\|.*\|)/m.test(text));

export function readPage(text: string, file: string): Page {
  if (/^\s*(?:\{\\rtf|%PDF-)/.test(text))
    refuse(`${file} is the source of a document.`, undefined, "Open it, copy the table and import that text.");
  const sources = linesOf(text);
  const tooLong = () => refuse(`${file} has more than the limit of ${grouped(IMPORT_LIMITS.lines)} lines.`);
  if (isHtml(text)) {
    const page = htmlPage(sources.join("\n"), file);
    return page.lines.length > IMPORT_LIMITS.lines ? tooLong() : page;
  }
  if (sources.length > IMPORT_LIMITS.lines) tooLong();
  if (isRules(sources))
    refuse(`${file} holds rules already, not a roll table.`, undefined, "Try `bardo odds` on it.", "open-as-rules");
  const places = sources.map((source, index) => lineAt(file, index + 1, source.replace(FORUM_CELLS, " | ")));
  const long = places.find(({ source }) => source.length > IMPORT_LIMITS.lineCharacters);
  if (long) refuse(`This line is longer than the limit of ${grouped(IMPORT_LIMITS.lineCharacters)} characters.`, long);
  return markdownPage(places);
}
