/** The memories that a reply names. Their words are read afresh, since they may be forgotten. */
import { hasCode, messageOf, rpc } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { t } from "./words/index.js";

/** @param {string[]} ids */
export function memoriesUsed(ids) {
  const summary = h("summary", "", icon("memory"), t("memoriesUsed", { count: ids.length }));
  const details = h("details", "memories-used", summary);
  details.addEventListener("toggle", () => details.append(memoryList(ids)), { once: true });
  return details;
}

/** @param {string[]} ids */
export function memoryList(ids) {
  const list = h("ul", "", h("li", "skeleton"));
  const manage = h("a", { href: "/memories" }, t("manageMemories"));
  describe(ids).then(
    (items) => fill(list, ...items),
    (error) => fill(list, h("li", "muted", messageOf(error))),
  );
  return h("div", "memory-list", list, manage);
}

/** One at a time, since a long list would pass the user's limit of calls. @param {string[]} ids */
async function describe(ids) {
  const items = [];
  for (const memory_id of ids) {
    try {
      const { memory } = await rpc("memory", "GetMemory", { memory_id });
      const replaced = memory.superseded_by && h("span", "badge", t("replaced"));
      items.push(h("li", "", memory.text, replaced));
    } catch (error) {
      if (!hasCode(error, "NOT_FOUND")) throw error;
      items.push(h("li", "muted", t("forgotten")));
    }
  }
  return items;
}
