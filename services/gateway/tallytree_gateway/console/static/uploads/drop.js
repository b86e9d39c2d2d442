import { h } from "../core/dom.js";
import { emptyState } from "../core/states.js";
import { t } from "./words/index.js";

/**
 * Let files be dropped anywhere in the window, and say so over `host` while they hover.
 * @param {HTMLElement} host
 * @param {(files: File[]) => unknown} take
 * @param {AbortSignal} signal
 */
export function acceptDrops(host, take, signal) {
  const invitation = emptyState("upload", t("drop"), t("dropText"));
  const veil = host.appendChild(h("div", { class: "drop-veil", hidden: true }, invitation));
  // Entering a child comes before leaving its parent, so only a count tells when the files left.
  let depth = 0;

  /** @param {DragEvent} event */
  function ondrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "dragenter") depth += 1;
    if (event.type === "dragleave") depth = Math.max(0, depth - 1);
    if (event.type === "drop") {
      depth = 0;
      take([...event.dataTransfer.files]);
    }
    veil.hidden = depth === 0;
  }

  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"]))
    addEventListener(type, ondrag, { signal });
}
