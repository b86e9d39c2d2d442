/** How the state of a run or a node looks. */
/** @import { Status } from "./types.js" */
import { h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { t } from "./words/index.js";

const LOOKS = /** @type {const} */ ({
  running: ["accent", null],
  waiting: ["caution", "clock"],
  succeeded: ["success", "check"],
  failed: ["danger", "alert"],
  skipped: ["", "right"],
  cancelled: ["", "close"],
});

/** @param {string} name A RunState or a StepStatus. @returns {Status} */
export function statusOf(name) {
  const word = name.replace(/^(RUN_STATE|STEP_STATUS)_/, "").toLowerCase();
  if (word === "awaiting_input") return "waiting";
  return word in LOOKS ? /** @type {Status} */ (word) : "running";
}

/** @param {Status} status */
function symbol(status) {
  const [, name] = LOOKS[status];
  return name ? icon(name) : h("span", "spinner");
}

/** @param {Status} status */
export function statusMark(status) {
  const named = { role: "img", "aria-label": t(status), title: t(status) };
  return h("span", { class: `badge status-mark ${LOOKS[status][0]}`, ...named }, symbol(status));
}

/** @param {Status} status */
export function statusBadge(status) {
  return h("span", `badge status-badge ${LOOKS[status][0]}`, symbol(status), t(status));
}
