/** What the list views have in common. */
/** @import { Child } from "../../core/dom.js" */
/** @import { IconName } from "../../core/icons.js" */
/** @import { MenuItem } from "../../core/menu.js" */
import { button, iconButton } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { ago, language } from "../../core/i18n.js";
import { icon } from "../../core/icons.js";
import { latestOnly } from "../../core/latest.js";
import { menuButton } from "../../core/menu.js";
import { errorState, loadingState } from "../../core/states.js";
import { t } from "./words/index.js";

export const STYLES = "/static/views/parts/frame.css";
const AT_A_TIME = 50;

/** @param {string | Child[]} title @param {Child} summary @param {...Child} actions */
export function viewHead(title, summary, ...actions) {
  const heading = h("h1", "", ...[title].flat());
  const texts = h("div", "view-titles", heading, summary && h("p", "", summary));
  return h("header", "view-head", texts, h("div", "row", ...actions));
}

/** @param {string} href @param {string} label */
export function backLink(href, label) {
  return h("a", { class: "back-link", href }, icon("left"), label);
}

/**
 * A region that loads its own content. Of several loads at once, only the last is shown.
 * @param {(signal: AbortSignal) => Promise<Child>} load
 * @param {AbortSignal} signal
 */
export function region(load, signal) {
  const element = h("div", { class: "region", tabindex: -1 }, loadingState(4));
  const nextLoad = latestOnly(signal);
  async function reload() {
    const current = nextLoad();
    element.ariaBusy = "true";
    const content = await load(current).catch((error) => errorState(error, reload));
    if (current.aborted) return;
    const hadFocus = element.matches(":focus-within");
    fill(element, content);
    element.ariaBusy = "false";
    if (hadFocus) element.focus();
  }
  reload();
  return { element, reload };
}

/**
 * A list that draws more of its items on request.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
export function itemList(items, draw) {
  const list = h("ul", "items");
  const more = button(t("showMore"), addItems, { kind: "quiet" });
  function addItems() {
    const count = list.childElementCount;
    list.append(...items.slice(count, count + AT_A_TIME).map((one) => draw(one)));
    more.hidden = list.childElementCount === items.length;
  }
  addItems();
  return h("div", "surface listing", list, more);
}

/**
 * One line of a list. With `href`, all of it is a link.
 * @param {{mark: IconName, title: string, href?: string, facts: Child[], end?: Child[]}} parts
 */
export function item({ mark, title, href, facts, end = [] }) {
  const name = href ? h("a", { class: "item-title", href }, title) : h("p", "item-title", title);
  const details = facts.map((fact) => fact && h("span", "", fact));
  return h(
    "li",
    "item",
    h("span", "item-mark", icon(mark)),
    h("div", "item-text", name, h("div", "item-facts", ...details)),
    h("div", "item-end", ...end),
  );
}

/** @param {string} name What the actions are for. @param {(MenuItem | null)[]} items */
export function moreButton(name, items, kind = "quiet small") {
  const opener = iconButton("more", t("actionsFor", { name }), () => {}, kind);
  return menuButton(opener, () => items);
}

/** @param {string} datetime ISO 8601. */
export function when(datetime) {
  const moment = new Date(datetime);
  if (Number.isNaN(moment.getTime())) return h("span", "", datetime);
  return h("time", { datetime, title: moment.toLocaleString(language()) }, ago(datetime));
}

/**
 * Buttons of which one is chosen.
 * @template {string} Key
 * @param {[Key, string][]} choices
 * @param {Key} chosen
 * @param {(key: Key) => unknown} choose
 */
export function tabs(choices, chosen, choose) {
  const buttons = choices.map(([key, label]) => {
    /** @param {Event} event */
    const onclick = ({ currentTarget }) => {
      for (const other of buttons) other.ariaPressed = String(other === currentTarget);
      choose(key);
    };
    return h("button", { type: "button", "aria-pressed": key === chosen, onclick }, label);
  });
  return h("div", { class: "view-tabs", role: "group" }, ...buttons);
}
