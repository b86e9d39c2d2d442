/** Exactly what an approval would let run. */
/** @import { Approval } from "./card.js" */
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { parseExactly } from "../core/json.js";
import { t } from "./words/index.js";

export const CHARTS = /** @type {const} */ ([
  "kpi",
  "table",
  "bar",
  "line",
  "area",
  "pie",
  "scatter",
  "histogram",
  "heatmap",
]);

/** @typedef {{id: string, title: string, chart: string, sql?: string}} PlannedComponent */

/** @param {Approval} approval @returns {Record<string, any>} */
export const argumentsOf = ({ arguments_json }) => parseExactly(arguments_json || "{}");

/** @param {Approval} approval */
export const isPlan = (approval) =>
  approval.action === "plan" && Array.isArray(argumentsOf(approval).components);

/** @param {unknown} value */
export const asText = (value) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 2);

/** The description, less the indented lines that spell out the arguments. @param {Approval} approval */
export function heading(approval) {
  const lines = approval.description.split("\n");
  if (isPlan(approval)) return lines[0];
  const [name] = Object.keys(argumentsOf(approval));
  const start = lines.findLastIndex((line) => line.startsWith(`  ${name}:`));
  const repeats = start >= 0 && lines.slice(start).every((line) => /^( {2}|\s*$)/.test(line));
  return lines
    .slice(0, repeats ? start : undefined)
    .join("\n")
    .trimEnd();
}

/** @param {Approval} approval */
export function preview(approval) {
  const values = argumentsOf(approval);
  if (isPlan(approval)) {
    /** @type {PlannedComponent[]} */
    const components = values.components;
    const open = components.length <= 2;
    return h(
      "div",
      "planned",
      ...components.map((each) => planned(each, approval.description, open)),
    );
  }
  const entries = Object.entries(values).flatMap(([name, value]) => [
    h("dt", name === "sql" ? "unseen" : "", name),
    h("dd", "", h("pre", { class: "code-block", tabindex: 0 }, asText(value))),
  ]);
  return h("dl", "arguments", ...entries);
}

/** @param {PlannedComponent} component @param {string} description @param {boolean} open */
function planned({ id, title, chart, sql }, description, open) {
  const lead = `  ${id} ${title} (${chart}): `;
  const line = description.split("\n").find((each) => each.startsWith(lead));
  const known = CHARTS.find((name) => name === chart);
  const kind = h("span", "badge", known ? t(known) : chart);
  return h(
    "details",
    { open },
    h("summary", "", h("b", "", title), kind, icon("down")),
    line && h("p", "muted", line.slice(lead.length)),
    sql && h("pre", "code-block", sql),
  );
}
