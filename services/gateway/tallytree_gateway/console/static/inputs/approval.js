/** Approving, rejecting or editing an action. A half-written decision outlasts a reload. */
/** @import { Approval, Response, Send } from "./card.js" */
/** @import { Result } from "./rows.js" */

import { button, field } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { draft, keepDraft } from "../core/drafts.js";
import { icon } from "../core/icons.js";
import { editorFor } from "./editors.js";
import { argumentsOf, asText, heading, preview } from "./preview.js";
import { firstRows } from "./rows.js";
import { t } from "./words/index.js";

/** @typedef {{mode: string, values: Record<string, string>}} Unsent */

/** @param {string} inputId @param {Approval} approval @param {Result[]} results @param {Send} send */
export function approvalBody(inputId, approval, results, send) {
  const key = `input:${inputId}`;
  const host = h("div", "stack");

  function offer() {
    keepDraft(key, null);
    const approve = button(t("approve"), () => send(() => ({ approve: {} })), {
      icon: "check",
      kind: "primary",
    });
    const editable = Object.keys(argumentsOf(approval)).length > 0;
    const choices = [
      approve,
      editable && button(t("edit"), () => edit()?.focus()),
      button(t("reject"), () => reject()?.focus()),
    ];
    fill(host, preview(approval), h("div", "row", ...choices));
    return approve;
  }

  /** @param {Unsent["values"]} [values] */
  function reject(values) {
    const reason = h("input", { class: "input", name: "reason" });
    const fields = [preview(approval), field(t("reason"), reason, t("reasonHint"))];
    const response = () => ({ reject: { reason: reason.value } });
    return form("reject", fields, button(t("reject"), null, { kind: "danger" }), response, values);
  }

  /** @param {Unsent["values"]} [values] */
  function edit(values) {
    const { fields, changes } = editorFor(approval);
    const response = () => ({ edit: { arguments_json: JSON.stringify(changes()) } });
    return form(
      "edit",
      fields,
      button(t("runEdited"), null, { kind: "primary" }),
      response,
      values,
    );
  }

  /**
   * Returns its first field.
   * @param {string} mode
   * @param {HTMLElement[]} fields
   * @param {HTMLButtonElement} submit
   * @param {() => Response} response
   * @param {Unsent["values"]} [values]
   */
  function form(mode, fields, submit, response, values) {
    const back = button(t("back"), () => offer().focus(), { kind: "quiet" });
    const made = h("form", "stack", ...fields, h("div", "row", submit, back));
    const inputs = /** @type {HTMLInputElement[]} */ ([...made.querySelectorAll("[name]")]);
    for (const input of values ? inputs : []) {
      if (input.type === "checkbox") input.checked = Boolean(values?.[input.name]);
      else input.value = values?.[input.name] ?? input.value;
    }
    made.oninput = () => keepDraft(key, { mode, values: Object.fromEntries(new FormData(made)) });
    made.onsubmit = async (event) => {
      event.preventDefault();
      if (await send(response)) keepDraft(key, null);
    };
    fill(host, made);
    return inputs[0];
  }

  const unsent = draft(key, /** @type {Unsent | null} */ (null));
  if (unsent) (unsent.mode === "edit" ? edit : reject)(unsent.values);
  else offer();
  return [h("p", "asked", heading(approval)), ...results.map(firstRows), host];
}

/** How an approval was answered. @param {Record<string, any>} decision A decision node's data. */
export function decisionLine({ verdict, reason, arguments: changes }) {
  if (verdict === "rejected") {
    const words = reason ? t("rejectedFor", { reason }) : t("rejected");
    return h("p", "decision rejected", icon("close"), h("span", "", words));
  }
  if (verdict !== "edited") return h("p", "decision", icon("check"), t("approved"));
  const values = Object.entries(changes ?? {}).map(([name, value]) => `${name}: ${asText(value)}`);
  const summary = h("summary", "decision", icon("edit"), t("edited"));
  return h("details", "edited", summary, h("pre", "code-block", values.join("\n")));
}
