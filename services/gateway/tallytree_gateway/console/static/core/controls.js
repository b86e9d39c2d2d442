/** @import { IconName } from "./icons.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @param {string} label
 * @param {((event: MouseEvent) => unknown) | null} onclick Null makes it submit its form.
 * @param {{icon?: IconName, kind?: string}} [look] Kinds: primary, danger, quiet, small.
 */
export function button(label, onclick, { icon: name, kind = "" } = {}) {
  const attributes = { type: onclick ? "button" : "submit", class: `button ${kind}`, onclick };
  return h("button", attributes, name && icon(name), h("span", "", label));
}

/**
 * @param {IconName} name
 * @param {string} label Read out, and shown on hover.
 * @param {(event: MouseEvent) => unknown} [onclick]
 */
export function iconButton(name, label, onclick, kind = "quiet small") {
  const named = { "aria-label": label, title: label };
  const attributes = { type: "button", class: `button square ${kind}`, onclick, ...named };
  return h("button", attributes, icon(name));
}

/** @param {string} label @param {HTMLElement} input @param {string} [hint] */
export function field(label, input, hint) {
  return h("label", "field", h("span", "", label), input, hint && h("small", "", hint));
}

/**
 * A search field that reports its text once typing pauses.
 * @param {string} label
 * @param {(query: string) => unknown} onsearch
 */
export function searchField(label, onsearch) {
  let timer = 0;
  const input = h("input", {
    type: "search",
    class: "input",
    placeholder: label,
    "aria-label": label,
    maxlength: 256,
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => onsearch(input.value.trim()), 200);
    },
  });
  return h("label", "search", icon("search"), input);
}

/**
 * Enter, but not the one that confirms a word in a Chinese or Japanese input method. Safari ends
 * the composition first, and leaves only key code 229 to tell by.
 * @param {KeyboardEvent} event
 */
export function isEnter(event) {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
}
