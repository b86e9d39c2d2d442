/** A reply that made a page: the page as a card to open, and the rest of its words around that. */
/** @import { TreeNode } from "./turns.js" */
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { prose } from "./prose.js";
import { t } from "./words/index.js";

/** @param {TreeNode} node @param {() => void} show */
export function pageReply({ text, data }, show) {
  const count = data.artifact_ids?.length ?? 0;
  const { before, readings, after } = split(text, data.page_title, count);
  const link = h(
    "button",
    { type: "button", class: "page-link", "data-page": data.page_id, onclick: show },
    h("span", "page-mark", icon(count > 1 ? "page" : "chart")),
    h("b", "", data.page_title ?? t("showPage")),
    icon("right"),
  );
  const summary = h("summary", "", t("readings", { count }), icon("down"));
  const how = count > 1 ? h("details", "", summary, prose(readings)) : h("p", "", readings);
  return [
    before && prose(before),
    h("div", "page-card", link, readings && how),
    after && prose(after),
  ];
}

/**
 * The page's title has a line of its own, and a line follows on how each component was read.
 * @param {string} text
 * @param {string | undefined} title
 * @param {number} count
 */
function split(text, title, count) {
  const lines = text.split("\n");
  const at = lines.findLastIndex((line, index) => line === title && !lines[index - 1]);
  if (at < 0) return { before: text, readings: "", after: "" };
  const rest = lines.slice(at + 1);
  let read = 0;
  while (read < count && rest[read] && (count === 1 || rest[read]?.startsWith("- "))) read += 1;
  const [before, readings, after] = [lines.slice(0, at), rest.slice(0, read), rest.slice(read)].map(
    (part) => part.join("\n").trim(),
  );
  return { before, readings: readings ?? "", after };
}
