/** @import { Child } from "./dom.js" */
import { button } from "./controls.js";
import { fill, h, newId } from "./dom.js";
import { errorNotice } from "./states.js";
import { t } from "./words/index.js";

/**
 * Show a modal form. If `submit` throws, the dialog shows why and stays open.
 * @param {object} options
 * @param {string} options.title
 * @param {Child[]} options.body
 * @param {string} [options.action] The main button. Without one there is only "Close".
 * @param {string} [options.dismiss] The other button, if it is to say something else.
 * @param {() => unknown} [options.submit]
 * @param {boolean} [options.danger]
 * @param {boolean} [options.wide]
 * @returns {Promise<boolean>} Whether it was submitted.
 */
export function openDialog({ title, body, action, dismiss, submit, danger, wide }) {
  const id = newId();
  const problem = h("div", "problem");
  const main = action ? button(action, null, { kind: danger ? "danger" : "primary" }) : null;
  const leave = button(dismiss ?? t(action ? "cancel" : "close"), () => dialog.close());

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (!main) return;
    main.disabled = true;
    try {
      await submit?.();
      dialog.close("submitted");
    } catch (error) {
      fill(problem, errorNotice(error));
      main.disabled = false;
    }
  }

  const parts = [h("h2", { id }, title), ...body, problem, h("footer", "row", leave, main)];
  const dialog = h(
    "dialog",
    { class: wide ? "dialog wide" : "dialog", "aria-labelledby": id },
    h("form", { class: "stack", onsubmit }, ...parts),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "submitted");
    });
  });
}

/**
 * Ask before something is deleted. `text` says what goes with it.
 * @param {{title: string, text: string, action: string, submit: () => unknown}} options
 */
export function confirmLoss({ text, ...options }) {
  return openDialog({ ...options, body: [h("p", "muted", text)], danger: true });
}
