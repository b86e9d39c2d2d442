/** A source's tables, with their columns, joins and metrics. */
import { rpc } from "../../core/api.js";
import { button } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { emptyState } from "../../core/states.js";
import { region } from "../parts/frame.js";
import { t } from "./words/index.js";

/** @typedef {{name: string, type: string, role: string, sample_values: string[]}} Column */
/** @typedef {{columns: string[], target_table: string, target_columns: string[], inferred: boolean}} Join */
/**
 * @typedef {{
 *   name: string, row_count: string, columns: Column[], primary_key: string[], restricted: boolean,
 *   relationships: Join[], metrics: {name: string, definition: string}[]
 * }} Table
 */

const ROLES = /** @type {const} */ ([
  ["measure", "success"],
  ["category", "accent"],
  ["time", "caution"],
  ["id", ""],
  ["label", ""],
]);

/**
 * @param {string} source
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function catalog(source, query, signal, page_token = "") {
  return region(async (current) => {
    /** @type {{tables: Table[], next_page_token: string}} */
    const found = await rpc("sqlgen", "GetCatalog", { source, query, page_token }, current);
    const { tables, next_page_token: next } = found;
    if (!tables.length && !page_token)
      return emptyState("table", t("noTables"), t(query ? "noTablesMatch" : "noTablesWhy"));
    const showMore = () => more.replaceWith(catalog(source, query, signal, next));
    /** @type {HTMLElement} */
    const more = button(t("moreTables"), showMore);
    const drawn = tables.map((table, index) => drawTable(table, !index && !page_token));
    return h("div", "stack", ...drawn, next && more);
  }, signal).element;
}

/** @param {Table} table @param {boolean} open */
function drawTable(table, open) {
  const counts = [
    t("rows", { count: Number(table.row_count) }),
    t("columns", { count: table.columns.length }),
  ];
  const summary = h(
    "summary",
    "",
    icon("right"),
    h("h2", "", table.name),
    table.restricted && h("span", "badge caution", t("restricted")),
    h("span", "muted", counts.join(" · ")),
  );
  const details = h("details", { class: "surface catalog-table", open }, summary);
  const unfold = () => details.append(drawColumns(table), drawMeanings(table));
  if (open) unfold();
  else details.addEventListener("toggle", unfold, { once: true });
  return details;
}

/** @param {Table} table */
function drawColumns({ name: tableName, columns, primary_key }) {
  const heads = [t("column"), t("type"), t("role"), t("samples")];
  const rows = columns.map(({ name, type, role, sample_values }) => {
    const known = ROLES.find(([key]) => role === `COLUMN_ROLE_${key.toUpperCase()}`);
    const key = { role: "img", title: t("primaryKey"), "aria-label": t("primaryKey") };
    return h(
      "tr",
      "",
      h("th", { scope: "row" }, name, primary_key.includes(name) && h("span", key, icon("key"))),
      h("td", "muted", type.replace(/^VALUE_TYPE_(UNSPECIFIED)?/, "").toLowerCase()),
      h("td", "", known && h("span", `badge ${known[1]}`, t(known[0]))),
      h("td", "muted", h("div", "clipped samples", sample_values.join(", "))),
    );
  });
  const head = h("thead", "", h("tr", "", ...heads.map((text) => h("th", "", text))));
  const scrolls = { class: "catalog-columns", tabindex: 0, role: "group", "aria-label": tableName };
  return h("div", scrolls, h("table", "", head, h("tbody", "", ...rows)));
}

/** @param {Table} table */
function drawMeanings({ relationships, metrics }) {
  const joins = relationships.map(({ columns, target_table, target_columns, inferred }) => {
    const targets = target_columns.map((column) => `${target_table}.${column}`);
    const guess = { class: "badge caution", title: t("inferredWhy") };
    const link = h("code", "", `${columns.join(", ")} → ${targets.join(", ")}`);
    return h("li", "", link, inferred && h("span", guess, t("inferred")));
  });
  const named = metrics.map(({ name, definition }) =>
    h("li", "", h("b", "", name), h("span", "muted", definition)),
  );
  /** @param {string} title @param {HTMLElement[]} entries */
  const group = (title, entries) =>
    entries.length > 0 && h("section", "", h("h3", "", title), h("ul", "", ...entries));
  return h("div", "catalog-meanings", group(t("joins"), joins), group(t("metrics"), named));
}
