/** @import { MenuItem } from "../../core/menu.js" */
import { rpc } from "../../core/api.js";
import { confirmLoss } from "../../core/dialog.js";
import { navigate } from "../../core/router.js";
import { t } from "./words/index.js";

/** @param {string} name */
export const addressOf = (name) => `/chains/${encodeURIComponent(name)}`;

/** @param {string} name @param {() => unknown} ondeleted @returns {MenuItem[]} */
export function chainMenu(name, ondeleted) {
  async function remove() {
    const deleted = await confirmLoss({
      title: t("deleteNamed", { name }),
      text: t("deleteWhy"),
      action: t("delete"),
      submit: () => rpc("orchestrator", "DeleteChain", { name }),
    });
    if (deleted) ondeleted();
  }
  return [
    { label: t("edit"), icon: "edit", choose: () => navigate(`${addressOf(name)}?edit`) },
    { label: t("delete"), icon: "trash", danger: true, choose: remove },
  ];
}
