/** What a run waits for, as a card: a question to choose from, or an action to decide on. */
/** @import { Result } from "./rows.js" */
import { button } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { errorNotice } from "../core/states.js";
import { approvalBody } from "./approval.js";
import { heading, preview } from "./preview.js";
import { t } from "./words/index.js";

/** @typedef {{text: string, options: string[]}} Question */
/** @typedef {{action: string, description: string, arguments_json: string}} Approval */
/** @typedef {{input_id: string, question?: Question, approval?: Approval}} PendingInput */
/** @typedef {{text: string} | {approve: {}} | {reject: {reason: string}} | {edit: {arguments_json: string}}} Response */
/** @typedef {(response: () => Response) => Promise<boolean>} Send Whether it was taken. */

/**
 * @param {PendingInput} input
 * @param {(response: Response) => unknown} respond If it rejects, the card shows why.
 * @param {Result[]} [results] The waiting answer's, which an approval is about.
 */
export function inputCard({ input_id, question, approval }, respond, results = []) {
  const problem = h("div", "problem");
  const body = h("fieldset", "stack");

  /** @type {Send} */
  async function send(response) {
    body.disabled = true;
    fill(problem);
    try {
      await respond(response());
      return true;
    } catch (error) {
      fill(problem, errorNotice(error));
      return false;
    } finally {
      body.disabled = false;
    }
  }

  if (approval) fill(body, ...approvalBody(input_id, approval, results, send));
  else if (question) fill(body, ...questionBody(question, send));
  const label = t(approval ? "approval" : "question");
  const head = h("header", "", icon(approval ? "shield" : "question"), label);
  return h("section", { class: "input-card", "aria-label": label }, head, body, problem);
}

/** An approval that no longer waits, folded to its first line. @param {Approval} approval */
export function settledCard(approval) {
  const summary = h("summary", "", icon("shield"), h("span", "", heading(approval)), icon("down"));
  return h("details", "input-card settled", summary, preview(approval));
}

/** @param {Question} question @param {Send} send */
function questionBody({ text, options }, send) {
  const choices = options.map((option, index) => {
    const number = String(index + 1);
    const onclick = () => send(() => ({ text: number }));
    const mark = h("kbd", { "aria-hidden": true }, number);
    return h("button", { type: "button", class: "option", onclick }, mark, h("span", "", option));
  });
  return [h("p", "asked", text), options.length ? h("div", "options", ...choices) : ownWords(send)];
}

/** @param {Send} send */
function ownWords(send) {
  const input = h("input", { class: "input", required: true, "aria-label": t("answer") });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    send(() => ({ text: input.value }));
  }
  const submit = button(t("answer"), null, { kind: "primary" });
  return h("form", { class: "stack", onsubmit }, input, h("div", "row", submit));
}
