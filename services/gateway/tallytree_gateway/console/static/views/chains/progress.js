/** What a run's events add up to. */
/** @import { Answer, Status, Step } from "./types.js" */
import { statusOf } from "./status.js";

export class Progress {
  /** @type {Status} */
  status = "running";
  /** Each node's latest try, in the order in which the nodes began. @type {Map<string, Step>} */
  steps = new Map();
  /** What `llm` nodes are writing. @type {Map<string, string>} */
  texts = new Map();
  /** @type {Set<string>} */
  pageIds = new Set();
  /** Set once the run has ended, and while it waits. @type {Answer | undefined} */
  answer;
  sequence = 0;

  /** @param {any} event A RunEvent. */
  add(event) {
    this.sequence = Number(event.sequence);
    this.answer = event.input_required ?? event.complete ?? event.error;
    this.status = event.input_required ? "waiting" : event.complete ? "succeeded" : "running";
    if (event.error)
      this.status = event.error.problem?.reason === "RUN_CANCELLED" ? "cancelled" : "failed";

    const step = event.node_started ?? event.node_ended;
    if (step) {
      this.steps.set(step.node, step);
      this.texts.delete(step.node);
    }
    if (event.node_delta) {
      const { node, text, replace } = event.node_delta;
      this.texts.set(node, (replace ? "" : (this.texts.get(node) ?? "")) + text);
    }
    const saved = event.data_content?.save_result;
    if (saved) this.pageIds.add(saved.page_id);
  }

  /** @param {string} node @returns {{status: Status, iteration: number} | undefined} */
  stateOf(node) {
    const step = this.steps.get(node);
    const asks = this.answer?.pending_inputs.some((pending) => pending.node === node);
    // An old run's steps are gone, but it still says where it waits.
    if (!step) return asks ? { status: "waiting", iteration: 1 } : undefined;
    let status = statusOf(step.status);
    if (status === "running" && this.status !== "running") {
      // A run that is stopped while it waits does not end its nodes one by one.
      if (this.status !== "waiting") status = "cancelled";
      else if (asks) status = "waiting";
    }
    return { status, iteration: step.iteration };
  }
}
