/** What stands in for content that is empty, on its way or lost. */
/** @import { IconName } from "./icons.js" */
import { messageOf } from "./api.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words/index.js";

/** @param {IconName} name @param {string} title @param {string} text @param {...Node} actions */
export function emptyState(name, title, text, ...actions) {
  return h(
    "div",
    "state",
    h("div", "state-mark", icon(name)),
    h("h2", "", title),
    h("p", "", text),
    actions.length > 0 && h("div", "row", ...actions),
  );
}

/** @param {unknown} error @param {() => unknown} [retry] */
export function errorState(error, retry) {
  const actions = retry ? [button(t("retry"), retry, { icon: "refresh" })] : [];
  const state = emptyState("alert", t("failed"), messageOf(error), ...actions);
  state.classList.add("failed");
  state.role = "alert";
  return state;
}

export function loadingState(rows = 3) {
  const bars = Array.from({ length: rows }, () => h("div", "skeleton"));
  const attributes = { role: "status", "aria-busy": true, "aria-label": t("loading") };
  return h("div", { class: "stack loading", ...attributes }, ...bars);
}

/** @param {string} text @param {"" | "accent" | "success" | "caution" | "danger"} [tone] */
export function notice(text, tone = "") {
  const mark = icon(tone === "danger" || tone === "caution" ? "alert" : "info");
  const role = tone === "danger" ? "alert" : null;
  return h("div", { class: `notice ${tone}`, role }, mark, h("span", "", text));
}

/** @param {unknown} error */
export const errorNotice = (error) => notice(messageOf(error), "danger");
