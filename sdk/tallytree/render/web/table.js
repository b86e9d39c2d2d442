/** @import { Table, Words } from "./types.js" */
import { element } from "./dom.js";

const ROWS_AT_A_TIME = 200;

/**
 * @param {Table} table
 * @param {Words} words
 */
export function drawTable({ columns, rows }, words) {
  const classes = columns.map((column) => (column.numeric ? "number" : ""));
  /** @type {(tag: "th" | "td", texts: string[]) => HTMLElement} */
  const drawRow = (tag, texts) =>
    element("tr", "", ...texts.map((text, index) => element(tag, classes[index] ?? "", text)));

  const labels = columns.map((column) => column.label);
  const head = element("thead", "", drawRow("th", labels));
  const body = element("tbody", "");
  const more = element("button", "more", words.showMore);
  const addRows = () => {
    const next = rows.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((row) => drawRow("td", row)));
    more.hidden = body.rows.length === rows.length;
  };
  more.addEventListener("click", addRows);
  addRows();

  const scroller = element("div", "rows", element("table", "", head, body), more);
  scroller.tabIndex = 0;
  return scroller;
}
