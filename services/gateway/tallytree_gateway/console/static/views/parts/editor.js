/** A text field for YAML, with line numbers, and problems at their places. */
import { isEnter } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { t } from "./words/index.js";

export const EDITOR_STYLES = "/static/views/parts/editor.css";

/** @typedef {{message: string, line: number, column?: number}} Problem Line 0 is no place. */

/**
 * @param {string} label
 * @param {string} text
 * @param {{onchange: (text: string) => unknown, onsave: () => unknown}} handlers
 */
export function textEditor(label, text, { onchange, onsave }) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
  const input = h("textarea", { "aria-label": label, ...plain, oninput, onkeydown, onscroll });
  input.value = text;
  const numbers = h("pre");
  const marks = h("div");
  const margin = h("div", { class: "editor-margin", "aria-hidden": true }, numbers, marks);
  const list = h("ul", { class: "editor-problems", "aria-live": "polite" });

  function count() {
    numbers.textContent = Array.from(input.value.split("\n"), (_, at) => at + 1).join("\n");
  }
  function oninput() {
    count();
    onchange(input.value);
  }
  function onscroll() {
    margin.style.translate = `0 ${-input.scrollTop}px`;
  }

  /** Tab is left alone, so that the keyboard can leave. @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      onsave();
    } else if (isEnter(event)) {
      const line = input.value.slice(0, input.selectionStart).split("\n").at(-1) ?? "";
      // No newer way of inserting text can be undone.
      if (document.execCommand("insertText", false, `\n${/^ */.exec(line)?.[0]}`))
        event.preventDefault();
    }
  }

  /** @param {number} line @param {number} column Both from 1. */
  function goTo(line, column = 1) {
    const before = input.value.split("\n").slice(0, line - 1);
    const at = before.reduce((sum, one) => sum + one.length + 1, Math.max(column, 1) - 1);
    input.focus();
    input.setSelectionRange(at, at);
    input.scrollTop = (line - 4) * Number.parseFloat(getComputedStyle(input).lineHeight);
  }

  /** @param {Problem[]} problems */
  function showProblems(problems) {
    input.ariaInvalid = String(problems.length > 0);
    const lines = new Set(problems.flatMap(({ line }) => line || []));
    fill(marks, ...[...lines].map(lineMark));
    const entries = problems.map(({ message, line, column }) => {
      const onclick = () => goTo(line || 1, column);
      const place = line > 0 && h("b", "", t("line", { line: String(line) }));
      const parts = [icon("alert"), place, h("span", "", message)];
      return h("li", "", h("button", { type: "button", onclick }, ...parts));
    });
    fill(list, ...entries);
  }

  count();
  const element = h("div", "editor", h("div", "editor-text", margin, input), list);
  return { element, input, goTo, showProblems };
}

/** @param {number} line */
function lineMark(line) {
  const mark = h("div", "editor-mark");
  mark.style.setProperty("--line", String(line));
  return mark;
}
