/** A page's title, and what can be done with the page as a whole. */
/** @import { Pane } from "./pane.js" */
/** @import { LiveView } from "./types.js" */
import { iconButton } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { menuButton } from "../core/menu.js";
import { download } from "./server.js";
import { sharePage } from "./sharing.js";
import { addressOf } from "./state.js";
import { t } from "./words/index.js";

/** @param {Pane} pane */
export function pageHeading(pane) {
  const { pageId } = pane;
  /** @type {LiveView} */
  let view;
  const title = h(pane.inUrl ? "h1" : "h2");
  const sharing = h("span", "badge");
  const refresh = iconButton("refresh", t("refresh"), () => pane.change(pane.state));
  const exporter = iconButton("download", t("export"));
  /** @param {"html" | "png"} format */
  const save = (format) => () =>
    download({ pageId, state: pane.state, title: view.title }, format, exporter);
  menuButton(exporter, () => [
    { label: t("asHtml"), icon: "code", choose: save("html") },
    { label: t("asPng"), icon: "image", choose: save("png") },
  ]);
  const share = iconButton("link", t("share"), async () => {
    view.sharing = await sharePage(pageId, view, addressOf(pageId, pane.state));
    show(view);
  });
  const named = { title: t("open"), "aria-label": t("open"), hidden: pane.inUrl };
  const open = h("a", { class: "button square quiet small", ...named }, icon("external"));
  const actions = h("div", "page-actions", refresh, exporter, share, open);
  const element = h("header", { class: "page-heading", hidden: true });
  element.append(h("div", "page-title", title, sharing), actions);

  /** @param {LiveView} next */
  function show(next) {
    view = next;
    element.hidden = false;
    fill(title, view.title);
    if (pane.inUrl) document.title = `${view.title} · Tallytree`;
    open.href = addressOf(pageId, pane.state);
    sharing.hidden = view.owned && !view.sharing.everyone && !view.sharing.users.length;
    fill(sharing, view.owned ? t("shared") : t("sharedBy", { owner: view.owner }));
  }
  return { element, show };
}
