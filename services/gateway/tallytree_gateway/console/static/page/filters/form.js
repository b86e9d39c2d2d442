import { button } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { t } from "../words/index.js";

/** A filter's fields, above its button. @param {() => void} submit @param {...Node} fields */
export function filterForm(submit, ...fields) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const apply = button(t("apply"), null, { kind: "primary" });
  return h("form", { class: "stack", onsubmit }, ...fields, apply);
}
