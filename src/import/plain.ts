import { Parser } from "htmlparser2";
import markdownIt from "markdown-it";
import { tidy } from "../text/tidy.js";

// Text without its markup.

export const markdown = markdownIt({ html: true });

export const BLOCK_TAG =
  /^(?:p|div|br|hr|h[1-6]|[uod]l|li|d[dt]|pre|table|caption|thead|tbody|tfoot|t[rdh]|section|article|main|header|footer|blockquote|figure|figcaption|details|summary|center)$/;
const INLINE_TAG = /^(?:[abisuq]|em|strong|small|span|su[bp]|code|font|mark|del|ins|img|abbr|kbd|wbr|nobr)$/;

const FORUM_TAG =
  /\[\/?(?:[biu]|color|size|font|center|quote|code|list|table|tr|t[dh]|spoiler|\*)(?:=[^\]]{0,40})?\](?!\()/gi;

/** A footnote's number must not join the number before it. */
export const raised = (text: string): string => text.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]!);

/** A tag that HTML does not have, such as `<name>`, is a placeholder and stays in the text. */
export function withoutHtml(html: string): string {
  if (!/[<&]/.test(html)) return tidy(html);
  let [text, isRaised] = ["", false];
  const parser: Parser = new Parser({
    onopentag(name) {
      if (BLOCK_TAG.test(name)) text += " ";
      else if (name === "sup") isRaised = true;
      else if (!INLINE_TAG.test(name)) text += html.slice(parser.startIndex, parser.endIndex + 1);
    },
    onclosetag(name) {
      if (BLOCK_TAG.test(name)) text += " ";
      else if (name === "sup") isRaised = false;
    },
    ontext: (part) => void (text += isRaised ? raised(part) : part),
  });
  parser.end(html);
  return tidy(text);
}

/** Without Markdown or HTML. The `*` of `2*3` multiplies, and a wiki's `[[page|name]]` shows its name. */
export function plainText(source: string): string {
  if (!/[<&*_`[\\~]/.test(source)) return tidy(source);
  const inline = tidy(source)
    .replace(FORUM_TAG, "")
    .replace(/(?<=\d)\*(?=\d)/g, "\\*")
    .replace(/\[\[(?:[^[\]|]{1,300}\|)?([^[\]|]{1,300})\]\]/g, "$1");
  return withoutHtml(markdown.renderInline(inline));
}

/** A rule, a code fence, or the line under a typed table's header. */
export const isDecoration = (text: string): boolean => /^(?:[-=_*:|+\s─-╿]{3,}|(?:```|~~~)\w*)$/.test(text);

export const BULLET = /^(?:[-*+–—] |[•◦▪‣·●] ?)/;
