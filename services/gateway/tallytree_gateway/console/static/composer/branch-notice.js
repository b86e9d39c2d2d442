/** @import { Conversation } from "../conversation/conversation.js" */
import { newestUnder } from "../conversation/turns.js";
import { t } from "../conversation/words/index.js";
import { button } from "../core/controls.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** Says when the next message would start a branch, and offers the way back. @param {Conversation} conversation */
export function branchNotice(conversation) {
  const toLatest = () =>
    conversation.selected && conversation.select(newestUnder(conversation.selected));
  const element = h(
    "div",
    "notice accent branching",
    icon("branch"),
    h("span", "", t("branching")),
    button(t("toLatest"), toLatest, { kind: "quiet small" }),
  );
  conversation.addEventListener("change", () => {
    element.hidden = !conversation.selected?.children.length;
  });
  return element;
}
