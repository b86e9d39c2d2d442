/** Importing a source's files again, in a format that the user names. */
import { stream } from "../core/api.js";
import { field } from "../core/controls.js";
import { openDialog } from "../core/dialog.js";
import { h, newId } from "../core/dom.js";
import { FORMATS } from "./questions.js";
import { t } from "./words/index.js";

/**
 * @param {{source_id: string, name: string}} source
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} Whether it was imported.
 */
export function importAgain({ source_id: source, name }, signal) {
  const parts = Object.entries(FORMATS).map(([option, format]) => {
    const { question, choices } = format();
    const offered = Object.entries(choices).map(([value, label]) => h("option", { value }, label));
    const [control, ...beside] = option === "encoding" ? typed(offered) : picked(offered);
    return { option, control, shown: [field(question, control), ...beside] };
  });
  async function submit() {
    const file_options = Object.fromEntries(parts.map((p) => [p.option, p.control.value.trim()]));
    for await (const update of stream("sqlgen", "RefreshSource", { source, file_options }, signal))
      if (update.source) return;
  }
  const body = parts.flatMap((part) => part.shown);
  return openDialog({ title: t("importAgain", { name }), body, action: t("import"), submit });
}

/** There are too many encodings to list. @param {HTMLOptionElement[]} offered */
function typed(offered) {
  const id = newId();
  const input = h("input", { class: "input", placeholder: t("detect"), spellcheck: "false" });
  input.setAttribute("list", id);
  return /** @type {const} */ ([input, h("datalist", { id }, ...offered)]);
}

/** @param {HTMLOptionElement[]} offered */
function picked(offered) {
  const detect = h("option", { value: "" }, t("detect"));
  return /** @type {const} */ ([h("select", "input", detect, ...offered)]);
}
