/** @import { Editor } from "./bar.js" */
import { field } from "../../core/controls.js";
import { h } from "../../core/dom.js";
import { language } from "../../core/i18n.js";
import { t } from "../words/index.js";
import { filterForm } from "./form.js";
import { exactText } from "./texts.js";

/** @type {Editor} */
export function numberEditor({ value, apply }) {
  // Text, because a number field would round a long number.
  const common = { class: "input", inputmode: "decimal", autocomplete: "off", oninput: check };
  const low = h("input", { ...common, value: exactText(value.number_range?.min) });
  const high = h("input", { ...common, value: exactText(value.number_range?.max) });

  function check() {
    for (const input of [low, high])
      input.setCustomValidity(/^(-?\d+(\.\d+)?)?$/.test(digits(input)) ? "" : t("notANumber"));
    if (digits(high) && digits(low) && Number(digits(high)) < Number(digits(low)))
      high.setCustomValidity(t("endsBeforeStart"));
  }
  function submit() {
    const [min, max] = [low, high].map(digits).map((end) => (end ? { decimal: end } : undefined));
    apply(min || max ? { number_range: { min, max } } : null);
  }
  check();
  const ends = h("div", "range-ends", field(t("atLeast"), low), field(t("atMost"), high));
  return filterForm(submit, ends);
}

/** Only in Russian is a comma surely the decimal mark. @param {HTMLInputElement} input */
function digits(input) {
  const text = input.value.replace(/\s/g, "");
  return language() === "ru" ? text.replace(",", ".") : text;
}
