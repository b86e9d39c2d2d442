/** Renaming and deleting a conversation. */
/** @import { Graph } from "./turns.js" */
import { rpc } from "../core/api.js";
import { field, iconButton } from "../core/controls.js";
import { confirmLoss, openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { keepDraft, keepDraftFiles } from "../core/drafts.js";
import { menuButton } from "../core/menu.js";
import { navigate } from "../core/router.js";
import { toast } from "../core/toast.js";
import { t } from "./words/index.js";

/** Dispatches "change" when the list of conversations has changed, after any "rename". */
export const changes = new EventTarget();

export const announceChange = () => changes.dispatchEvent(new Event("change"));

/** @param {Graph} graph */
export const titleOf = (graph) => graph.title || graph.alias || t("untitled");

/** @param {() => Graph} graph */
export function manageButton(graph) {
  return menuButton(iconButton("more", t("manage")), () => [
    { label: t("rename"), icon: "edit", choose: () => rename(graph()) },
    { label: t("delete"), icon: "trash", danger: true, choose: () => remove(graph()) },
  ]);
}

/** @param {Graph} graph */
function rename({ graph_id, title }) {
  const input = h("input", { class: "input", value: title, maxlength: 256, required: true });
  async function submit() {
    const new_title = input.value.trim();
    const { graph } = await rpc("graphstore", "RenameGraph", { graph_id, new_title });
    changes.dispatchEvent(new CustomEvent("rename", { detail: graph }));
    announceChange();
  }
  openDialog({
    title: t("renameTitle"),
    body: [field(t("name"), input)],
    action: t("save"),
    submit,
  });
  input.select();
}

/** @param {Graph} graph */
async function remove(graph) {
  const { graph_id } = graph;
  const deleted = await confirmLoss({
    title: t("deleteTitle"),
    text: t("deleteText", { title: titleOf(graph) }),
    action: t("delete"),
    async submit() {
      await rpc("orchestrator", "DeleteRuns", { conversation_id: graph_id });
      await rpc("graphstore", "DeleteGraph", { graph_id });
    },
  });
  if (!deleted) return;
  keepDraft(graph_id, null);
  keepDraftFiles(graph_id, []);
  if (location.pathname === `/c/${graph_id}`) navigate("/", { replace: true });
  announceChange();
  toast(t("deleted"));
}
