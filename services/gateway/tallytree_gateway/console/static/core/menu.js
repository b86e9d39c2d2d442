/** @import { IconName } from "./icons.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @typedef {object} MenuItem
 * @property {string} label
 * @property {() => unknown} choose
 * @property {IconName} [icon]
 * @property {boolean} [checked] Set on each item of a choice.
 * @property {boolean} [danger]
 */

const GAP = 6;

/**
 * Open a menu beside the button that was pressed.
 * @param {HTMLElement} opener
 * @param {(MenuItem | null)[]} items Null draws a rule.
 */
function openMenu(opener, items) {
  const rows = items.map((item) => (item ? row(item) : h("hr")));
  const buttons = rows.filter((made) => made instanceof HTMLButtonElement);
  const menu = h("div", { class: "menu", role: "menu", popover: "auto", onkeydown }, ...rows);

  /** @param {MenuItem} item */
  function row({ label, choose, icon: name, checked, danger }) {
    const attributes = {
      type: "button",
      class: danger ? "menu-item danger" : "menu-item",
      role: checked === undefined ? "menuitem" : "menuitemradio",
      "aria-checked": checked,
      tabindex: -1,
      onclick() {
        close();
        choose();
      },
    };
    const text = h("span", "clipped", label);
    return h("button", attributes, name && icon(name), text, checked && icon("check"));
  }

  function close() {
    menu.hidePopover();
    opener.focus();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const at = buttons.findIndex((made) => made.matches(":focus"));
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab" || event.key === "Escape") close();
    else if (next === undefined) return;
    else buttons.at(next % buttons.length)?.focus();
    event.preventDefault();
  }

  menu.addEventListener("toggle", () => {
    const open = menu.matches(":popover-open");
    opener.ariaExpanded = String(open);
    if (!open) menu.remove();
  });
  (opener.closest("dialog") ?? document.body).append(menu);
  menu.showPopover();
  place(menu, opener.getBoundingClientRect());
  (buttons.find((made) => made.ariaChecked === "true") ?? buttons[0])?.focus();
}

/** Below the opener, or above it where there is no room. @param {HTMLElement} menu @param {DOMRect} by */
function place(menu, by) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const left = by.left + width + GAP > innerWidth ? by.right - width : by.left;
  const top = by.bottom + height + GAP > innerHeight ? by.top - height - GAP : by.bottom + GAP;
  menu.style.left = `${Math.max(GAP, left)}px`;
  menu.style.top = `${Math.max(GAP, top)}px`;
}

/**
 * Make a button open a menu.
 * @param {HTMLButtonElement} opener
 * @param {() => (MenuItem | null)[]} items Asked for at each opening.
 */
export function menuButton(opener, items) {
  opener.ariaHasPopup = "menu";
  // A press outside the menu closes it before the click arrives, which would open it again.
  let wasOpen = false;
  opener.addEventListener("pointerdown", () => {
    wasOpen = opener.ariaExpanded === "true";
  });
  opener.addEventListener("click", () => {
    if (!wasOpen) openMenu(opener, items());
    wasOpen = false;
  });
  return opener;
}
