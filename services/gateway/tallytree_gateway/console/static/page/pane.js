/** A live page: its heading, its filters and its cards. */
/** @import { LiveView, PageState } from "./types.js" */
import { hasCode, hasReason, messageOf } from "../core/api.js";
import { button } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { emptyState, errorState, loadingState, notice } from "../core/states.js";
import { useStyles } from "../core/stylesheet.js";
import { filterBar } from "./filters/bar.js";
import { cardGrid } from "./grid.js";
import { pageHeading } from "./heading.js";
import { fetchView } from "./server.js";
import { AS_SAVED, inAddress, inTab, isAsSaved } from "./state.js";
import { loadVega } from "./vega.js";
import { t } from "./words/index.js";

export const PAGE_STYLES = ["/static/page/pane.css", "/static/page/filters/filters.css"];

/**
 * What the parts of a pane share.
 * @typedef {object} Pane
 * @property {string} pageId
 * @property {boolean} inUrl It is open at its own address.
 * @property {PageState} state
 * @property {(state: PageState) => Promise<void>} change Run the page with this state.
 */

/**
 * Fill `host` with a page. Resolves once that has been shown, or has failed.
 * @param {HTMLElement} host
 * @param {object} options
 * @param {string} options.pageId
 * @param {string} [options.slot] Keeps the filters of two panes apart.
 * @param {boolean} [options.inUrl] Keeps the filters in the address.
 * @param {AbortSignal} signal
 */
export async function mountPage(host, { pageId, slot = "main", inUrl = false }, signal) {
  loadVega().catch(() => {});
  const keeper = inUrl ? inAddress : inTab(`${slot}:${pageId}`);
  /** @type {Pane} */
  const pane = { pageId, inUrl, state: AS_SAVED, change };
  const [heading, bar, grid] = [pageHeading(pane), filterBar(pane), cardGrid(pane)];
  const trouble = h("div", {}, skeleton());
  const status = h("p", { class: "unseen", role: "status" });
  const root = h(
    "section",
    "live-page",
    heading.element,
    bar.element,
    trouble,
    grid.element,
    status,
  );
  const nextRun = latestOnly(signal);
  /** @type {LiveView | undefined} */
  let view;

  /** @param {PageState} state */
  async function change(state) {
    const current = nextRun();
    pane.state = state;
    keeper.save(state);
    if (view) bar.show(view);
    root.ariaBusy = "true";
    fill(status);
    try {
      const [next] = await Promise.all([fetchView(pageId, state, current), grid.ready]);
      if (current.aborted) return;
      fill(trouble, next.omitted > 0 && notice(t("omitted", { count: next.omitted }), "caution"));
      for (const part of [heading, bar, grid]) part.show(next);
      if (view) fill(status, t("updated"));
      view = next;
    } catch (error) {
      if (current.aborted) return;
      fail(error, !isAsSaved(state));
    }
    root.ariaBusy = "false";
  }

  /** The old cards go: they are not what the filters say. @param {unknown} error @param {boolean} filtered */
  function fail(error, filtered) {
    grid.element.hidden = true;
    const reset = button(t("resetFilters"), () => change(AS_SAVED));
    if (hasReason(error, "PAGE_NOT_FOUND")) {
      const all = h("a", { class: "button", href: "/pages" }, t("allPages"));
      fill(trouble, emptyState("page", t("notFound"), t("notFoundWhy"), all));
    } else if (filtered && (error instanceof SyntaxError || hasCode(error, "INVALID_ARGUMENT"))) {
      const why = error instanceof SyntaxError ? t("brokenLink") : messageOf(error);
      fill(trouble, emptyState("filter", t("badFilters"), why, reset));
    } else {
      const failure = errorState(error, () => change(pane.state));
      if (filtered) failure.querySelector(".row")?.append(reset);
      fill(trouble, failure);
    }
  }

  await useStyles(...PAGE_STYLES);
  if (signal.aborted) return;
  fill(host, root);
  // The file may have replaced this page's data.
  addEventListener("imported", () => change(pane.state), { signal });
  try {
    await change(keeper.load());
  } catch (error) {
    fail(error, true);
  }
}

function skeleton() {
  const bars = loadingState(6);
  bars.className = "page-skeleton";
  return bars;
}
