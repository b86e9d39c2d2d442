/** The sidebar and the view beside it. On a narrow screen the sidebar is a drawer. */
/** @import { Session } from "./session.js" */
import { iconButton } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { navigate, route } from "../core/router.js";
import { brand } from "./brand.js";
import { findView, showView } from "./routes.js";
import { sidebar } from "./sidebar.js";
import { t } from "./words/index.js";

/**
 * @param {HTMLElement} app
 * @param {Session} session
 * @param {() => void} restart
 * @param {AbortSignal} signal
 */
export function mountFrame(app, session, restart, signal) {
  const side = sidebar(session, restart, signal);
  const main = h("main", { tabindex: -1 });
  const opener = iconButton("menu", t("navigation"), () => setDrawer(true), "quiet");
  const begin = iconButton("plus", t("newConversation"), () => navigate("/"), "quiet");
  const bar = h("header", "top-bar", opener, brand(), begin);
  const skip = h("button", { class: "button skip", onclick: () => main.focus() }, t("skip"));
  const scrim = h("div", { class: "scrim", onclick: () => setDrawer(false) });
  const frame = h("div", { class: "frame", onkeydown }, skip, bar, side, scrim, main);
  const nextView = latestOnly(signal);

  /** @param {boolean} open */
  function setDrawer(open) {
    if (open === frame.classList.contains("drawer-open")) return;
    frame.classList.toggle("drawer-open", open);
    main.inert = bar.inert = skip.inert = open;
    (open ? side.querySelector("a") : opener)?.focus();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") setDrawer(false);
  }

  function show() {
    const current = nextView();
    setDrawer(false);
    // A host of its own, so that a view which is late in leaving cannot draw over the next.
    const host = h("div", "view-host");
    fill(main, host);
    showView(host, current);
  }

  matchMedia("(width < 1180px)").addEventListener("change", () => setDrawer(false), { signal });
  route((path) => findView(path) !== null, show, signal);
  fill(app, frame);
  show();
}
