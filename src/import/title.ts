import { isProse } from "./header.js";
import { namesRoll, ROLL } from "./roll-text.js";
import type { Heading } from "./table.js";

function nameIn({ text }: Heading): string | undefined {
  const name = text
    .replace(/ ?[([][^()[\]]{1,40}[)\]]/g, (aside) => (namesRoll(aside) ? "" : aside))
    .replace(new RegExp(`^(?:roll )?(?:${ROLL.source})[ :–—-]*(?![+ ])`, "iu"), "")
    .replace(new RegExp(` roll (?:${ROLL.source})[.:]?$|^table: |:$`, "giu"), "")
    .trim();
  const isName = /\p{L}/u.test(name) && name.length <= 100 && !/^(?:results?$|roll(?:$| \S*\d| an? | on ))/i.test(name);
  return isName ? name : undefined;
}

/** A caption that prose sets apart, else the nearest heading, else the page's own title, else a column's name. */
export function titleIn(headings: readonly Heading[], pageTitle?: string): string | undefined {
  const lines = headings.filter(({ isOverRanges, isColumn }) => !isOverRanges && !isColumn);
  const nearest = lines.findLastIndex(({ level }) => level);
  const apart = lines.findLastIndex((line, at) => isProse(line) || line.isDistant || at < nearest);
  const captions = lines
    .slice(apart + 1)
    .filter(({ text, level }) => level || apart < 0 || /^table\b/i.test(text) || !/\S: \S|\S+ \S+ \S+ .*:$/.test(text));
  const marked = lines.filter(({ level }) => level).toReversed();
  const columns = headings.filter(({ isColumn }) => isColumn);
  return [...captions, ...marked].map(nameIn).find(Boolean) ?? pageTitle ?? columns.map(nameIn).find(Boolean);
}
