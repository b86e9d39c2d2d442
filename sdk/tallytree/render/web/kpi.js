/** @import { Table } from "./types.js" */
import { element } from "./dom.js";

/**
 * Each cell of the only row, as a large figure.
 * @param {Table} table
 * @param {string} title A lone figure does not repeat it.
 */
export function drawFigures({ columns, rows }, title) {
  const figures = columns.map(({ label }, index) => {
    const text = rows[0]?.[index] ?? "";
    const name = element("dt", "", label);
    name.hidden = columns.length === 1 && label.toLowerCase() === title.toLowerCase();
    return element("div", "", name, element("dd", text.length > 14 ? "long" : "", text));
  });
  return element("dl", "figures", ...figures);
}
