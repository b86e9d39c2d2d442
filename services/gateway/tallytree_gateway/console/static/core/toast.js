import { isAbort, messageOf } from "./api.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words/index.js";

const shelf = document.body.appendChild(h("div", { class: "toasts", "aria-live": "polite" }));

/** Say briefly that something was done. @param {string} text */
export function toast(text, failed = false) {
  const close = iconButton("close", t("close"), () => shown.remove());
  const mark = icon(failed ? "alert" : "check");
  const shown = h("div", failed ? "toast failed" : "toast", mark, h("span", "", text), close);
  for (const earlier of shelf.children) if (earlier.textContent === text) earlier.remove();
  shelf.append(shown);
  setTimeout(() => shown.remove(), failed ? 12000 : 4000);
}

/** Say why something was not done, unless the user left it. @param {unknown} error */
export function toastError(error) {
  if (!isAbort(error)) toast(messageOf(error), true);
}
