/** A reply's plain text, set as paragraphs, lists and code. Nothing in it is read as markup. */
import { h } from "../core/dom.js";

const FENCE = /^```.*\n([\s\S]*?)(?:\n```$|(?![\s\S]))/m;

/**
 * @param {string} text
 * @param {(item: string) => Node | null} [drawItem] May stand in for a list item's text.
 */
export function prose(text, drawItem = () => null) {
  const blocks = text
    .split(FENCE)
    .flatMap((part, index) => (index % 2 ? h("pre", "code-block", part) : flow(part, drawItem)));
  return h("div", "prose", ...blocks);
}

/** @param {string} text @param {(item: string) => Node | null} drawItem */
function flow(text, drawItem) {
  /** @type {HTMLElement[]} */
  const blocks = [];
  /** @type {HTMLElement | null} */
  let open = null;
  for (const line of text.split("\n")) {
    const item = /^- (.+)/.exec(line)?.[1];
    const tag = item ? "ul" : "p";
    if (!line.trim()) {
      open = null;
      continue;
    }
    if (!open || open.localName !== tag) {
      open = h(tag);
      blocks.push(open);
    } else if (!item) open.append("\n");
    open.append(item ? h("li", "", drawItem(item) ?? item) : line);
  }
  return blocks;
}
