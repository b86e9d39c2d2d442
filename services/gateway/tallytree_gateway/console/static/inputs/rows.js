/** The first rows of a page that is not saved yet, for whoever decides on it. */
import { h } from "../core/dom.js";
import { t } from "./words/index.js";

/** @typedef {{sql: string, truncated: boolean, columns: {name: string}[], rows: {values: object[]}[]}} Result */

const ROWS_SHOWN = 5;

/** Cells are shown exactly as they came. @param {Result} result */
export function firstRows({ sql, truncated, columns, rows }) {
  /** @param {object} value */
  const cell = (value) => h("td", "", String(Object.values(value)[0] ?? "—"));
  const shown = rows.slice(0, ROWS_SHOWN);
  const table = h(
    "table",
    "",
    h("thead", "", h("tr", "", ...columns.map(({ name }) => h("th", { scope: "col" }, name)))),
    h("tbody", "", ...shown.map(({ values }) => h("tr", "", ...values.map(cell)))),
  );
  const cut = truncated || rows.length > shown.length;
  return h(
    "div",
    "first-rows",
    h("div", { tabindex: 0 }, table),
    cut && h("p", "muted", t("firstRows")),
    h("details", "", h("summary", "muted", "SQL"), h("pre", "code-block", sql)),
  );
}
