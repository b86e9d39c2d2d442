/** @import { Editor } from "./bar.js" */
import { button, field } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../words/index.js";
import { filterForm } from "./form.js";
import { presets, resolved } from "./presets.js";

/** @type {Editor} */
export function dateEditor({ value, apply }) {
  const { start_date = "", end_date = "" } = resolved(value).date_range ?? {};
  const choices = presets(new Date()).map(([name, days]) => {
    const choice = button(t(name), () => apply({ preset: name }), { kind: "quiet small" });
    choice.ariaPressed = String(days.start_date === start_date && days.end_date === end_date);
    return choice;
  });
  // Also where no value shows: the page's parts may each have a period of their own.
  const always = button(t("allTime"), () => apply({ unrestricted: {} }), { kind: "quiet small" });

  const common = { type: "date", class: "input", max: "9999-12-31", oninput: check };
  const first = h("input", { ...common, value: start_date });
  const last = h("input", { ...common, value: end_date });
  function check() {
    last.setCustomValidity(last.value && last.value < first.value ? t("endsBeforeStart") : "");
  }
  const submit = () => {
    const date_range = { start_date: first.value, end_date: last.value };
    apply(first.value || last.value ? { date_range } : null);
  };
  const ends = h("div", "range-ends", field(t("firstDay"), first), field(t("lastDay"), last));
  return filterForm(submit, h("div", "presets", ...choices, always), ends);
}
