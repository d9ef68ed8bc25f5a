import MarkdownIt from "markdown-it";

// A note may be a stranger's: its HTML stays text, and it has no pictures, since each would be a request.
const markdown = new MarkdownIt({ html: false }).disable("image");
markdown.validateLink = (address) => /^(?:https?:\/\/|mailto:)/i.test(address);
markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
  tokens[index]!.attrSet("target", "_blank");
  tokens[index]!.attrSet("rel", "noopener noreferrer");
  return renderer.renderToken(tokens, index, options);
};

export const markdownAsHtml = (text: string): string => markdown.render(text);
