/** @import { Sharing } from "./types.js" */
import { rpc } from "../core/api.js";
import { button, field } from "../core/controls.js";
import { openDialog } from "../core/dialog.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { t } from "./words/index.js";

const AUDIENCES = /** @type {const} */ (["onlyMe", "somePeople", "everyone"]);

/**
 * Show a page's link and, to its owner, who may open it.
 * @param {string} pageId
 * @param {{owned: boolean, sharing: Sharing}} page
 * @param {string} address
 * @returns {Promise<Sharing>} As it is once the dialog has closed.
 */
export async function sharePage(pageId, { owned, sharing }, address) {
  const title = t("share");
  if (!owned) {
    await openDialog({ title, body: [linkField(address)] });
    return sharing;
  }
  let audience = sharing.everyone ? "everyone" : sharing.users.length ? "somePeople" : "onlyMe";
  const users = h("textarea", { class: "input", rows: 3 }, sharing.users.join("\n"));
  const usersField = field(t("people"), users, t("peopleHint"));
  const showUsers = () => {
    users.required = audience === "somePeople";
    usersField.hidden = !users.required;
  };
  const choices = AUDIENCES.map((key) => {
    const onchange = () => {
      audience = key;
      showUsers();
    };
    const radio = h("input", { type: "radio", name: "who", checked: key === audience, onchange });
    return h("label", "choice", radio, t(key));
  });
  showUsers();

  async function submit() {
    const names = users.value.split("\n").flatMap((name) => name.trim() || []);
    const next = { everyone: audience === "everyone", users: users.required ? names : [] };
    await rpc("sqlgen", "SharePage", { page_id: pageId, sharing: next });
    sharing = next;
  }
  const who = h("fieldset", "audience", h("legend", "", t("whoMayOpen")), ...choices);
  const body = [linkField(address), who, usersField, h("p", "muted", t("ownRights"))];
  await openDialog({ title, body, action: t("save"), submit });
  return sharing;
}

/** @param {string} address */
function linkField(address) {
  const value = new URL(address, location.href).href;
  const link = h("input", { class: "input", readonly: true, value, "aria-label": t("link") });
  const copy = button(t("copyLink"), async () => {
    link.select();
    // Plain HTTP has no clipboard. The link is then left selected, for the user's own keys.
    await navigator.clipboard?.writeText(value).then(
      () => fill(copy, icon("check"), t("copied")),
      () => {},
    );
  });
  return h("div", "link-field", link, copy);
}
