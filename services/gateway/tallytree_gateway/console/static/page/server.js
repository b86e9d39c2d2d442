/** Runs a page on the server, for its view or for a file. */
/** @import { LiveView, PageState } from "./types.js" */
import { clock, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { language } from "../core/i18n.js";
import { toast, toastError } from "../core/toast.js";
import { resolved } from "./filters/presets.js";
import { t } from "./words/index.js";

const LONGEST_NAME = 80;
const RELEASE_MS = 60_000;

/** @param {string} pageId @param {string} route @param {PageState} state @param {AbortSignal} [signal] */
function run(pageId, route, state, signal) {
  const entries = Object.entries(state.values).map(([id, value]) => [id, resolved(value)]);
  const body = { ...state, values: Object.fromEntries(entries), ...clock(), language: language() };
  return post(`/console/api/pages/${encodeURIComponent(pageId)}/${route}`, body, signal);
}

/**
 * @param {string} pageId
 * @param {PageState} state
 * @param {AbortSignal} signal
 * @returns {Promise<LiveView>}
 */
export async function fetchView(pageId, state, signal) {
  return (await run(pageId, "view", state, signal)).json();
}

/**
 * Save the page, or one component of it, as a file.
 * @param {{pageId: string, state: PageState, title: string, component?: string}} what
 * @param {"csv" | "png" | "html"} format
 * @param {HTMLElement} opener Shows that the file is on its way.
 */
export async function download({ pageId, state, title, component = "" }, format, opener) {
  opener.ariaBusy = "true";
  try {
    const response = await run(pageId, `${format}?${new URLSearchParams({ component })}`, state);
    const count = Number(response.headers.get("x-tallytree-cut-at"));
    const stem = [...title.replace(/[\\/:*?"<>|\s]+/g, " ").trim()].slice(0, LONGEST_NAME).join("");
    // The name says it too, because the file outlasts the message.
    const cut = count ? ` (${t("firstRows", { count })})` : "";
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${stem || "Tallytree"}${cut}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), RELEASE_MS);
    if (count) toast(t("fileCut", { count }), true);
  } catch (error) {
    toastError(error);
  } finally {
    opener.ariaBusy = "false";
  }
}
