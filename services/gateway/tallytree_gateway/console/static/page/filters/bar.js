/** The filters above a page, and a chip for each mark that was clicked. */
/** @import { Pane } from "../pane.js" */
/** @import { Control, FilterValue, LiveView, Pick } from "../types.js" */
import { button, iconButton } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { AS_SAVED, isAsSaved, withoutPick, withValue } from "../state.js";
import { t } from "../words/index.js";
import { dateEditor } from "./dates.js";
import { numberEditor } from "./numbers.js";
import { openPopover } from "./popover.js";
import { selectEditor } from "./select.js";
import { valueText } from "./texts.js";

/**
 * A form for one filter's value. `apply(null)` clears the filter.
 * @typedef {(editing: {
 *   pageId: string, control: Control, value: FilterValue, signal: AbortSignal,
 *   apply: (value: FilterValue | null) => void
 * }) => HTMLElement} Editor
 */

/** @type {Record<Control["type"], Editor>} */
const EDITORS = { date_range: dateEditor, select: selectEditor, number_range: numberEditor };

/** @param {Pane} pane */
export function filterBar(pane) {
  const named = { role: "group", "aria-label": t("filters"), tabindex: -1, hidden: true };
  const element = h("section", { class: "filter-bar", ...named });
  /** @type {Control[]} */
  let controls = [];

  /** @param {Control} control */
  const valueIn = ({ id, saved }) =>
    (Object.hasOwn(pane.state.values, id) ? pane.state.values[id] : saved) ?? {};

  /** @param {Control} control @param {FilterValue | null} value */
  function set(control, value) {
    const cleared = control.saved ? { unrestricted: {} } : null;
    pane.change(withValue(pane.state, control.id, value ?? cleared));
    focus(`open:${control.id}`);
  }

  /** @param {Control} control */
  function drawControl(control) {
    const text = valueText(valueIn(control));
    /** @returns {void} */
    const onclick = () =>
      openPopover(opener, element, control.label, (close, signal) => {
        /** @param {FilterValue | null} value */
        const apply = (value) => {
          close();
          set(control, value);
        };
        const editing = { pageId: pane.pageId, control, value: valueIn(control), apply, signal };
        return EDITORS[control.type](editing);
      });
    const opener = h(
      "button",
      { type: "button", "aria-haspopup": "dialog", "data-stop": `open:${control.id}`, onclick },
      control.type === "date_range" && icon("calendar"),
      h("span", "filter-label clipped", control.label),
      text && " ",
      text && h("strong", "clipped", text),
      !text && icon("down"),
    );
    const clear = iconButton("close", t("clearFilter", { label: control.label }), () =>
      set(control, null),
    );
    return h("div", text ? "filter set" : "filter", opener, text && clear);
  }

  /** @param {Pick} pick */
  function drawChip({ component, values }) {
    const parts = controls.filter(({ id }) => Object.hasOwn(values, id));
    const label = parts.map((part) => `${part.label}: ${valueText(values[part.id])}`).join(" · ");
    const undo = iconButton("close", t("clearFilter", { label }), () => {
      pane.change(withoutPick(pane.state, component));
    });
    undo.dataset.stop = `chip:${component}`;
    return h("div", "filter clicked", icon("filter"), h("span", "clipped", label), undo);
  }

  /** @param {string} stop */
  function focus(stop) {
    const found = element.querySelector(`[data-stop="${CSS.escape(stop)}"]`);
    (found instanceof HTMLElement ? found : element).focus();
  }

  let drawn = "";
  /** @param {LiveView} view */
  function show(view) {
    const next = JSON.stringify([view.controls, pane.state]);
    if (next === drawn) return;
    drawn = next;
    controls = view.controls;
    const focused = /** @type {HTMLElement | null} */ (element.querySelector(":focus"));
    const shown = controls.filter((c) => c.type in EDITORS && (!c.hidden || valueText(valueIn(c))));
    const reset = button(t("reset"), () => pane.change(AS_SAVED), { kind: "quiet small" });
    const chips = pane.state.picks.map(drawChip);
    fill(element, ...shown.map(drawControl), ...chips, !isAsSaved(pane.state) && reset);
    element.hidden = !element.childElementCount;
    if (chips.length) element.scrollLeft = 0;
    if (focused) focus(focused.dataset.stop ?? "");
  }
  return { element, show };
}
