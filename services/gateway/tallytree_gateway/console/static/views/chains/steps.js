/** A run's nodes, each with its state and its latest output. */
/** @import { Progress } from "./progress.js" */
/** @import { Step } from "./types.js" */
import { fill, h } from "../../core/dom.js";
import { language } from "../../core/i18n.js";
import { notice } from "../../core/states.js";
import { drawOutput } from "./output.js";
import { statusMark } from "./status.js";
import { t } from "./words/index.js";

export function stepList() {
  const element = h("div", "chain-steps");
  /** @type {Map<string, ReturnType<typeof stepRow>>} */
  const rows = new Map();

  /** @param {Progress} progress */
  function show(progress) {
    for (const node of progress.steps.keys()) {
      const row = rows.get(node) ?? stepRow(node);
      if (!rows.has(node)) element.append(row.details);
      rows.set(node, row);
      row.show(progress);
    }
  }

  /** @param {string} node */
  function reveal(node) {
    const details = rows.get(node)?.details;
    if (!details) return;
    details.open = true;
    details.querySelector("summary")?.focus();
  }
  return { element, show, reveal };
}

/** @param {string} node */
function stepRow(node) {
  const [summary, body] = [h("summary"), h("div")];
  const details = h("details", { "data-step": node }, summary, body);
  /** @type {unknown[]} */
  let shown = [];

  /** @param {Progress} progress */
  function show(progress) {
    const [step, state] = [progress.steps.get(node), progress.stateOf(node)];
    const text = progress.texts.get(node);
    const next = [step, state?.status, text];
    if (!step || !state || next.every((part, index) => part === shown[index])) return;
    const startsWriting = text && !shown[2];
    shown = next;
    const output = step.output_json === "{}" ? "" : step.output_json;
    const facts = [
      step.iteration > 1 && t("iteration", { number: step.iteration }),
      step.attempt > 1 && t("attempt", { number: step.attempt }),
      state.status === "succeeded" ? duration(step) : t(state.status),
    ];
    const glimpse = h("code", "clipped muted", (text ?? output).slice(0, 200));
    const end = h("small", "muted", facts.filter(Boolean).join(" · "));
    fill(summary, statusMark(state.status), h("b", "clipped", node), glimpse, end);
    const content = text ? h("pre", "code-block", text) : drawOutput(output);
    if (step.problem)
      fill(body, notice(step.problem.message, state.status === "failed" ? "danger" : ""));
    else fill(body, content ?? h("p", "muted", t("noOutput")));
    if (startsWriting) details.open = true;
  }
  return { details, show };
}

/** @param {Step} step */
function duration({ start_time = "", end_time = "" }) {
  const elapsed = Date.parse(end_time) - Date.parse(start_time);
  if (Number.isNaN(elapsed)) return "";
  const [unit, amount] = elapsed < 1000 ? ["millisecond", elapsed] : ["second", elapsed / 1000];
  return amount.toLocaleString(language(), { style: "unit", unit, maximumFractionDigits: 1 });
}
