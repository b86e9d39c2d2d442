/** Every node that is not the user's message. */
/** @import { Response } from "../inputs/card.js" */
/** @import { Conversation } from "./conversation.js" */
/** @import { Actions } from "./thread.js" */
/** @import { TreeNode } from "./turns.js" */
import { button, iconButton } from "../core/controls.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { notice } from "../core/states.js";
import { toastError } from "../core/toast.js";
import { decisionLine } from "../inputs/approval.js";
import { inputCard, settledCard } from "../inputs/card.js";
import { storedFiles } from "./files.js";
import { memoriesUsed, memoryList } from "./memories.js";
import { pageReply } from "./page-reply.js";
import { prose } from "./prose.js";
import { branchTo, isMessage } from "./turns.js";
import { t } from "./words/index.js";

/** @param {TreeNode} node @param {Conversation} conversation @param {Actions} actions */
export function drawReply(node, conversation, actions) {
  const { type, data } = node;
  if (type === "decision") return decisionLine(data);
  if (type === "summary" && data.automatic)
    return h("details", "aside", h("summary", "", t("summarised")), prose(node.text));
  const draw = { question: pause, approval: pause, error: failure }[type] ?? answer;
  const parts = draw(node, conversation, actions);
  return h("article", { class: "reply", "aria-label": "Tallytree" }, ...parts);
}

/** @param {TreeNode} node @param {Conversation} conversation @param {Actions} actions */
function answer(node, conversation, actions) {
  const { type, text, data, turn } = node;
  // These nodes hold ids in place of the memories' words.
  if ((type === "remembered" || type === "memories") && data.memory_ids?.length)
    return [h("p", "", t(type)), memoryList(data.memory_ids)];

  /** @param {string} item */
  const suggestion = (item) =>
    data.suggestions?.includes(item)
      ? h("button", { type: "button", class: "chip", onclick: () => actions.say(item) }, item)
      : null;
  const branchOff = () => {
    conversation.select(turn);
    actions.focus();
  };
  const from = iconButton("branch", t("continueHere"), branchOff, "quiet small on-hover");
  return [
    ...(data.page_id
      ? pageReply(node, () => conversation.revisit(turn))
      : [prose(text, suggestion)]),
    storedFiles(data.attachment_ids, data.prompt ?? t("picture")),
    data.used_memory_ids?.length > 0 && memoriesUsed(data.used_memory_ids),
    from,
  ];
}

/** @param {TreeNode} node @param {Conversation} conversation @param {Actions} actions */
function pause({ id, type, text, data }, conversation, actions) {
  const said = data.said && prose(data.said);
  const { input_id } = data;
  const waiting = conversation.pending.get(input_id);
  if (waiting) {
    const { runId, input, results } = waiting;
    /** @param {Response} response */
    const respond = (response) =>
      conversation.respond(runId, input_id, response).then(actions.focus);
    return [said, inputCard(input, respond, results)];
  }
  if (type === "approval") {
    const arguments_json = JSON.stringify(data.arguments ?? {});
    return [said, settledCard({ action: data.action, description: text, arguments_json })];
  }
  // Another option may still be tried, as a branch.
  const question = { text, options: data.options ?? [] };
  const again = inputCard({ input_id, question }, (response) => conversation.ask(response, id));
  again.classList.add("settled");
  return [said, again];
}

/** @param {TreeNode} node @param {Conversation} _ @param {Actions} actions */
function failure({ text, data, turn }, _, actions) {
  const message = branchTo(turn).findLast(isMessage);
  const retry = () => message && actions.resend(message, message.text).catch(toastError);
  return [
    data.partial_text && prose(data.partial_text),
    data.status === "cancelled"
      ? h("p", "stopped", icon("stop"), t("stopped"))
      : notice(text, "danger"),
    h("footer", "row", button(t("askAgain"), retry, { icon: "refresh", kind: "small" })),
  ];
}
