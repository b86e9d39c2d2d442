/** Each change to memories. All resolve to whether it was made. */
import { listAll, rpc } from "../../core/api.js";
import { field, isEnter } from "../../core/controls.js";
import { confirmLoss, openDialog } from "../../core/dialog.js";
import { h } from "../../core/dom.js";
import { sendOnce } from "../../core/once.js";
import { item, itemList, region, when } from "../parts/frame.js";
import { t } from "./words/index.js";

/**
 * @typedef {{
 *   memory_id: string, text: string, time: string, create_time: string,
 *   source_graph_id: string, source_node_id: string
 * }} Memory
 */

/** @param {string} title @param {string} text @param {(text: string) => unknown} save */
function askForText(title, text, save) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (!isEnter(event)) return;
    event.preventDefault();
    input.form?.requestSubmit();
  }
  const limits = { rows: 3, required: true, maxlength: 16000, placeholder: t("sample") };
  const input = h("textarea", { class: "input", ...limits, onkeydown }, text);
  const submit = () => save(input.value.trim());
  return openDialog({ title, body: [field(t("text"), input)], action: t("save"), submit });
}

export function addFact() {
  return askForText(t("add"), "", (text) =>
    sendOnce("memory", "AddMemories", { memories: [{ text }] }),
  );
}

/** @param {Memory} memory */
export function edit({ memory_id, text: old }) {
  return askForText(t("edit"), old, (text) => rpc("memory", "UpdateMemory", { memory_id, text }));
}

/** @param {Memory} memory */
export function forget({ memory_id, text }) {
  return openDialog({
    title: t("forgetThis"),
    body: [h("p", "notice", text), h("p", "muted", t("forgetWhy"))],
    action: t("forget"),
    danger: true,
    submit: () => rpc("memory", "ForgetMemories", { memory_ids: [memory_id] }),
  });
}

export function forgetAll() {
  return confirmLoss({
    title: t("forgetAllAsk"),
    text: t("forgetAllWhy"),
    action: t("forgetAll"),
    submit: () => rpc("memory", "ForgetMemories", { all: true }),
  });
}

/** @param {Memory} memory @param {AbortSignal} signal */
export function showHistory(memory, signal) {
  /** @param {Memory} version */
  const draw = (version) =>
    item({
      mark: version === memory ? "memory" : "clock",
      title: version.text,
      facts: [t(version === memory ? "current" : "replaced"), when(version.create_time)],
    });
  const versions = region(async (current) => {
    const asked = { memory_id: memory.memory_id };
    const earlier = await listAll("memory", "GetMemoryHistory", "memories", asked, current);
    const never = !earlier.length && h("p", "muted", t("neverChanged"));
    return h("div", "stack", itemList([memory, ...earlier.reverse()], draw), never);
  }, signal);
  return openDialog({ title: t("history"), body: [versions.element] });
}
