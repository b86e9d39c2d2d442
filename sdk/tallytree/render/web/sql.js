/** @import { Words } from "./types.js" */
import { element } from "./dom.js";

const CONFIRMATION_MS = 2000;

/**
 * @param {string} sql
 * @param {Words} words
 */
export function drawSql(sql, words) {
  const text = element("pre", "sql", sql);
  const copy = element("button", "copy", words.copy);
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(sql);
    } catch {
      // Plain HTTP has no clipboard. The reader's own keys can copy a selection.
      getSelection()?.selectAllChildren(text);
      return;
    }
    copy.textContent = words.copied;
    setTimeout(() => copy.replaceChildren(words.copy), CONFIRMATION_MS);
  });
  return element("div", "query", text, copy);
}
