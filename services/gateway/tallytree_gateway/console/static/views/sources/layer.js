/** Edits a source's semantic layer. What is not yet saved outlasts a reload. */
import { ApiError, hasCode, messageOf, rpc } from "../../core/api.js";
import { button } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { draft, keepDraft } from "../../core/drafts.js";
import { emptyState, notice } from "../../core/states.js";
import { toast } from "../../core/toast.js";
import { textEditor } from "../parts/editor.js";
import { region } from "../parts/frame.js";
import { t } from "./words/index.js";

/** @param {string} source @param {boolean} shared @param {AbortSignal} signal */
export function layerEditor(source, shared, signal) {
  const layer = region(async (current) => {
    try {
      const saved = await rpc("sqlgen", "GetSemanticLayer", { source }, current);
      const editor = drawLayer(source, saved, () => void layer.reload());
      return h("div", "stack", shared && notice(t("layerShared")), editor);
    } catch (error) {
      if (!hasCode(error, "PERMISSION_DENIED")) throw error;
      return emptyState("shield", t("layerLocked"), messageOf(error));
    }
  }, signal);
  return layer.element;
}

/**
 * @param {string} source
 * @param {{yaml: string, is_draft: boolean}} saved
 * @param {() => void} reload
 */
function drawLayer(source, saved, reload) {
  const draftKey = `layer:${source}`;
  const status = h("span", { class: "muted", role: "status" });
  const saver = button(t("save"), save, { kind: "primary" });
  const discard = button(t("discard"), () => {
    keepDraft(draftKey, null);
    reload();
  });
  const editor = textEditor(t("layer"), draft(draftKey, saved.yaml), { onchange, onsave: save });

  /** @param {string} text */
  function onchange(text) {
    const changed = text !== saved.yaml;
    keepDraft(draftKey, changed ? text : null);
    discard.hidden = !changed;
    fill(status, t(changed ? "unsaved" : saved.is_draft ? "isDraft" : "inForce"));
  }

  async function save() {
    const yaml = editor.input.value;
    saver.disabled = true;
    try {
      await rpc("sqlgen", "SetSemanticLayer", { source, yaml });
      saved = { yaml, is_draft: false };
      editor.showProblems([]);
      onchange(editor.input.value);
      toast(t("layerSaved"));
      // Saving nothing removes the layer, and a draft takes its place.
      if (!yaml.trim()) reload();
    } catch (error) {
      const line = error instanceof ApiError ? Number(error.metadata.line ?? 0) : 0;
      editor.showProblems([{ message: messageOf(error), line }]);
      if (line) editor.goTo(line);
    }
    saver.disabled = false;
  }

  onchange(editor.input.value);
  const actions = h("div", "row layer-actions", status, discard, saver);
  return h("div", "stack", h("p", "muted", t("layerWhy")), actions, editor.element);
}
