/** Which view an address shows. Each is loaded when it is first opened. */
import { fill, h } from "../core/dom.js";
import { match } from "../core/router.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { t } from "./words/index.js";

/** @typedef {{mount: (host: HTMLElement, params: any, signal: AbortSignal) => unknown}} View */

export const SECTIONS = /** @type {const} */ ([
  ["pages", "page"],
  ["sources", "database"],
  ["memories", "memory"],
  ["chains", "chain"],
]);

/** @type {Record<string, () => Promise<View>>} */
const VIEWS = {
  "/": () => import("../conversation/screen.js"),
  "/c/:id": () => import("../conversation/screen.js"),
  "/pages": () => import("../views/pages.js"),
  "/pages/:id": () => import("../views/saved-page.js"),
  "/memories": () => import("../views/memories.js"),
  "/sources": () => import("../views/sources.js"),
  "/chains": () => import("../views/chains.js"),
  "/chains/:name": () => import("../views/chains.js"),
};

/** @param {string} path */
export function findView(path) {
  for (const [pattern, load] of Object.entries(VIEWS)) {
    const params = match(pattern, path);
    if (params) return { load, params };
  }
  return null;
}

/** Fill `host` with the view of the current address. @param {HTMLElement} host @param {AbortSignal} signal */
export async function showView(host, signal) {
  const section = SECTIONS.find(([name]) => location.pathname.startsWith(`/${name}`));
  document.title = section ? `${t(section[0])} · Tallytree` : "Tallytree";
  const found = findView(location.pathname);
  if (!found) {
    const home = h("a", { class: "button", href: "/" }, t("newConversation"));
    return fill(host, emptyState("search", t("noAddress"), t("noAddressText"), home));
  }
  fill(host, h("div", "view", loadingState(4)));
  try {
    const view = await found.load();
    if (!signal.aborted) await view.mount(host, found.params, signal);
  } catch (error) {
    const retry = () => location.reload();
    if (!signal.aborted) fill(host, errorState(error, retry));
  }
}
