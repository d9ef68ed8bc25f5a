import { escapeHtml } from "../../text/escape.js";

/**
 * Written out here so that it is the same in every DOM. Lengths are rounded, and Plot's own styles and labels go,
 * as does the half pixel by which it shifts marks on some screens.
 */
export function markupIn(parent: Element): string {
  const pieces = [...parent.childNodes].map((node) => {
    if (node.nodeType !== 1) return escapeHtml(node.textContent ?? "");
    const element = node as Element;
    const tag = element.localName;
    if (tag === "style") return "";
    const attributes = [...element.attributes]
      .filter(({ name, value }) => !name.startsWith("aria-") && value !== "translate(0.5,0.5)")
      .map(({ name, value }) => {
        const short = value.replace(/-?\d+\.\d{3,}(?:e-\d+)?/g, (long) => String(Number(Number(long).toFixed(2))));
        return ` ${name}="${escapeHtml(short)}"`;
      });
    const inside = markupIn(element);
    return `<${tag}${attributes.join("")}${inside ? `>${inside}</${tag}>` : "/>"}`;
  });
  return pieces.join("");
}
