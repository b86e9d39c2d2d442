/** The fields of an edit. Each has a name, by which its draft is kept. */
/** @import { Approval } from "./card.js" */
/** @import { PlannedComponent } from "./preview.js" */
import { field } from "../core/controls.js";
import { h } from "../core/dom.js";
import { parseExactly } from "../core/json.js";
import { argumentsOf, asText, CHARTS, isPlan } from "./preview.js";
import { t } from "./words/index.js";

/** @typedef {{fields: HTMLElement[], changes: () => object}} Editor */

/** @param {Approval} approval @returns {Editor} */
export function editorFor(approval) {
  const values = argumentsOf(approval);
  return isPlan(approval) ? planEditor(values.title, values.components) : argumentEditor(values);
}

/** @param {string} title @param {PlannedComponent[]} components @returns {Editor} */
function planEditor(title, components) {
  /** @param {string} name @param {string} value @param {string} label */
  const titleInput = (name, value, label) =>
    h("input", {
      class: "input",
      name,
      value,
      required: true,
      maxlength: 200,
      "aria-label": label,
    });
  const pageTitle = titleInput("title", title, t("pageTitle"));
  const rows = components.map(({ id, title, chart }) => {
    const options = CHARTS.map((name) =>
      h("option", { value: name, selected: name === chart }, t(name)),
    );
    const keeping = { name: `keep ${id}`, "aria-label": t("keep", { title }) };
    return {
      id,
      keep: h("input", {
        type: "checkbox",
        checked: true,
        hidden: components.length < 2,
        ...keeping,
      }),
      title: titleInput(`title ${id}`, title, t("componentTitle")),
      chart: h(
        "select",
        { class: "input", name: `chart ${id}`, "aria-label": t("chart") },
        ...options,
      ),
    };
  });
  return {
    fields: [
      field(t("pageTitle"), pageTitle),
      h(
        "div",
        "field",
        h("span", "", t("components")),
        ...rows.map(({ keep, title, chart }) => h("div", "component-edit", keep, title, chart)),
      ),
    ],
    changes() {
      const kept = rows.filter(({ keep }) => keep.checked);
      if (!kept.length) throw new Error(t("keepOne"));
      return {
        title: pageTitle.value,
        components: kept.map(({ id, title, chart }) => ({
          id,
          title: title.value,
          chart: chart.value,
        })),
      };
    },
  };
}

/** Text is edited as it is, and anything else as JSON. @param {Record<string, unknown>} values @returns {Editor} */
function argumentEditor(values) {
  const rows = Object.entries(values).map(([name, value]) => {
    const text = asText(value);
    const lines = Math.min(12, text.split("\n").length + Math.ceil(text.length / 120));
    const input = h(
      "textarea",
      { class: "input code", name, rows: lines, spellcheck: "false" },
      text,
    );
    // As the field holds it, which is with its line endings changed.
    return { name, value, input, before: input.value };
  });

  /** @param {typeof rows[number]} row */
  function read({ name, value, input }) {
    try {
      return [name, typeof value === "string" ? input.value : parseExactly(input.value)];
    } catch {
      throw new Error(t("notJson", { name }));
    }
  }

  return {
    fields: rows.map(({ name, input }) => field(name === "sql" ? "SQL" : name, input)),
    changes() {
      const changed = rows.filter(({ input, before }) => input.value !== before);
      if (!changed.length) throw new Error(t("unchanged"));
      return Object.fromEntries(changed.map(read));
    },
  };
}
