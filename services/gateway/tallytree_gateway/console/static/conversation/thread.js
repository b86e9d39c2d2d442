/** The selected branch, as a list of messages and replies. */
/** @import { Conversation } from "./conversation.js" */
/** @import { TreeNode } from "./turns.js" */
import { arrange, h } from "../core/dom.js";
import { drawMessage } from "./message.js";
import { progressView } from "./progress.js";
import { drawReply } from "./reply.js";
import { branchTo, isMessage, pageOf } from "./turns.js";
import { t } from "./words/index.js";

/**
 * What the thread asks of the composer.
 * @typedef {object} Actions
 * @property {(text: string) => unknown} say Send this as the next message.
 * @property {(node: TreeNode, text: string) => Promise<void>} resend Send this as a sibling.
 * @property {() => void} focus
 */

const NEAR_THE_END_PX = 80;

/** @param {Conversation} conversation @param {Actions} actions @param {HTMLElement} footer */
export function thread(conversation, actions, footer) {
  const list = h("div", "messages");
  const progress = progressView();
  const announcer = h("div", { class: "unseen", "aria-live": "polite" });
  const content = h("div", "thread-content", list, progress.element, footer);
  const region = { class: "thread", tabindex: 0, "aria-label": t("messages") };
  const scroller = h("section", { ...region, onscroll }, content);
  /** @type {Map<string, HTMLElement>} Kept, so that focus and half-filled forms outlast a change. */
  const drawn = new Map();
  let selected = conversation.selected;
  let atEnd = true;
  let scrolledTo = 0;

  function onscroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const near = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
    // Only scrolling up lets go of the end: growing content must not.
    atEnd = near || (atEnd && scrollTop >= scrolledTo);
    scrolledTo = scrollTop;
  }

  function keepAtEnd() {
    if (atEnd) scroller.scrollTop = scroller.scrollHeight;
  }

  /** @param {TreeNode} node */
  function element(node) {
    const { tree, pending } = conversation;
    const mine = isMessage(node);
    const state = mine ? tree.siblings(node.turn).length : pending.has(node.data.input_id);
    const key = `${node.id} ${state}`;
    const made = drawn.get(key) ?? (mine ? drawMessage : drawReply)(node, conversation, actions);
    drawn.set(key, made);
    return made;
  }

  function draw() {
    arrange(list, branchTo(conversation.selected).map(element));
    const shown = pageOf(conversation.revisited ?? conversation.selected);
    for (const link of list.querySelectorAll(".page-link"))
      link.ariaCurrent = link.getAttribute("data-page") === shown ? "true" : null;
    atEnd ||= selected !== conversation.selected;
    selected = conversation.selected;
    drawProgress();
    keepAtEnd();
  }

  function drawProgress() {
    const run = conversation.running;
    // A reply is stored a moment before its run ends.
    const replied =
      selected &&
      (selected.last.data.status || conversation.pending.has(selected.last.data.input_id));
    progress.element.hidden = !run || Boolean(replied);
    if (run) progress.update(run);
  }

  const resizes = new ResizeObserver(keepAtEnd);
  resizes.observe(content);
  resizes.observe(scroller);
  conversation.signal.addEventListener("abort", () => resizes.disconnect());
  conversation.addEventListener("change", draw);
  conversation.addEventListener("progress", drawProgress);
  conversation.addEventListener("replied", () => {
    announcer.textContent = conversation.selected?.last.text ?? "";
  });
  return [scroller, announcer];
}
