/** The first rows of a page that is not saved yet, for whoever decides on it. */
import { h } from "../core/dom.js";
import { t } from "./words/index.js";

/** @typedef {{sql: string, truncated: boolean, columns: {name: string}[], rows: {values: object[]}[]}} Result */

const ROWS_SHOWN = 5;

/** A float loses the noise that adding it up left in its last digits. @param {object} value */
function cellText(value) {
  const [cell] = Object.values(value);
  const isFraction = typeof cell === "number" && !Number.isInteger(cell) && Math.abs(cell) < 1e10;
  return String(isFraction ? Number(cell.toPrecision(12)) : (cell ?? "—"));
}

/** @param {object} [value] */
const isNumber = (value = {}) => ["integer", "real", "decimal"].some((kind) => kind in value);

/** @param {Result} result */
export function firstRows({ sql, truncated, columns, rows }) {
  const shown = rows.slice(0, ROWS_SHOWN);
  /** @param {number} column */
  const kind = (column) => (shown.some(({ values }) => isNumber(values[column])) ? "number" : "");
  /** @param {object} value @param {number} column */
  const cell = (value, column) => h("td", kind(column), cellText(value));
  const heads = columns.map(({ name }, at) => h("th", { scope: "col", class: kind(at) }, name));
  const table = h(
    "table",
    "",
    h("thead", "", h("tr", "", ...heads)),
    h("tbody", "", ...shown.map(({ values }) => h("tr", "", ...values.map(cell)))),
  );
  const cut = truncated || rows.length > shown.length;
  const expired = truncated && !rows.length;
  return h(
    "div",
    "first-rows",
    !expired && h("div", { tabindex: 0 }, table),
    cut && h("p", "muted", t(expired ? "rowsExpired" : "firstRows")),
    h("details", "", h("summary", "muted", "SQL"), h("pre", "code-block", sql)),
  );
}
