/** @import { Value } from "../types.js" */
/** @import { Editor } from "./bar.js" */
import { rpc } from "../../core/api.js";
import { button, searchField } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { latestOnly } from "../../core/latest.js";
import { errorNotice, loadingState } from "../../core/states.js";
import { t } from "../words/index.js";
import { filterForm } from "./form.js";
import { choiceText, exactText } from "./texts.js";

const PAGE_SIZE = 100;

/** @type {Editor} */
export function selectEditor({ pageId, control, value, apply, signal }) {
  const chosen = new Map(value.select?.values.map((choice) => [exactText(choice), choice]));
  const list = h("div", { class: "options", onkeydown: moveFocus }, loadingState());
  const nextSearch = latestOnly(signal);

  /** @param {Value} option */
  function drawOption(option) {
    const key = exactText(option);
    const onchange = () => chosen.delete(key) || chosen.set(key, option);
    const box = h("input", { type: "checkbox", checked: chosen.has(key), onchange });
    const text = choiceText(option);
    return h("label", { class: "choice", title: text }, box, h("span", "clipped", text));
  }

  /** @param {string} query @param {string} [page_token] @param {Value[]} [earlier] */
  async function search(query, page_token = "", earlier = query ? [] : [...chosen.values()]) {
    const current = nextSearch();
    const asked = { page_id: pageId, filter_id: control.id, query, page_size: PAGE_SIZE };
    try {
      const found = await rpc("sqlgen", "ListFilterOptions", { ...asked, page_token }, current);
      // What is chosen comes first, so that it can be seen and undone in a long list.
      const byText = new Map([...earlier, ...found.values].map((one) => [exactText(one), one]));
      const options = [...byText.values()];
      const next = () => search(query, found.next_page_token, options);
      const more = found.next_page_token && button(t("showMore"), next, { kind: "quiet small" });
      const none = !options.length && h("p", "muted", t("noOptions"));
      fill(list, ...options.map(drawOption), more, none);
      if (page_token) list.querySelectorAll("input")[earlier.length]?.focus();
    } catch (error) {
      if (!current.aborted) fill(list, errorNotice(error));
    }
  }

  /** @param {KeyboardEvent} event */
  function moveFocus(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...form.querySelectorAll("input")];
    stops[stops.findIndex((stop) => stop.matches(":focus")) + step]?.focus();
  }

  const finder = searchField(t("searchValues"), search);
  finder.addEventListener("keydown", moveFocus);
  const submit = () => apply(chosen.size ? { select: { values: [...chosen.values()] } } : null);
  const form = filterForm(submit, finder, list);
  search("");
  return form;
}
