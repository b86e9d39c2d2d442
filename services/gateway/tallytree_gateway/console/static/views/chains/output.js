import { h } from "../../core/dom.js";
import { parseExactly } from "../../core/json.js";

/** A node's or a run's output, indented. Nothing for an empty one. @param {string} json */
export function drawOutput(json) {
  if (!json || json === "{}") return null;
  const text = JSON.stringify(parseExactly(json), null, 2);
  return h("pre", { class: "code-block", tabindex: 0 }, text);
}
