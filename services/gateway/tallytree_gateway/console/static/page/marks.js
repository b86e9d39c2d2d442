/** Makes a chart's bars, slices and points filter the rest of the page, by pointer or by keys. */
/** @import { Point } from "/render/types.js" */
/** @import { Pane } from "./pane.js" */
/** @import { FilterValue, Values } from "./types.js" */
import { hideTooltip, showTooltip } from "/render/tooltip.js";
import { withoutPick, withPick } from "./state.js";

const MARKS = ".role-mark path[aria-label]";
/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/**
 * @param {HTMLElement} article
 * @param {string} component
 * @param {Values[]} picks For each row.
 * @param {Pane} pane
 * @returns {() => void} Shows which marks are picked.
 */
export function pickableMarks(article, component, picks, pane) {
  if (!picks.length) return () => {};
  /** @param {Element} mark */
  const valuesOf = (mark) => picks[pointOf(mark)?.row ?? -1] ?? {};
  /** @param {Element} within */
  const pickable = (within) =>
    [.../** @type {NodeListOf<SVGElement>} */ (within.querySelectorAll(MARKS))].filter(
      (mark) => Object.keys(valuesOf(mark)).length,
    );
  /** @param {Event} event */
  const markOf = ({ target }) =>
    target instanceof SVGElement && target.matches("[aria-pressed]") ? target : null;

  function markPicked() {
    const picked = pane.state.picks.find((pick) => pick.component === component);
    article.classList.toggle("picked", Boolean(picked));
    for (const panel of article.querySelectorAll(".panel")) {
      const marks = pickable(panel);
      for (const mark of marks) {
        mark.role = "button";
        mark.ariaRoleDescription = null;
        mark.ariaPressed = String(Boolean(picked && isSame(picked.values, valuesOf(mark))));
      }
      const focused = marks.find((mark) => mark.matches(":focus"));
      rove(marks, focused ?? marks.find((mark) => mark.ariaPressed === "true") ?? marks[0]);
    }
  }

  /** @param {SVGElement} mark */
  function toggle(mark) {
    const pick = { component, values: valuesOf(mark) };
    const undo = mark.ariaPressed === "true";
    pane.change(undo ? withoutPick(pane.state, component) : withPick(pane.state, pick));
    markPicked();
  }

  article.addEventListener("drawn", markPicked);
  article.addEventListener("click", (event) => {
    const mark = markOf(event);
    if (mark) toggle(mark);
  });
  article.addEventListener("keydown", (event) => {
    const mark = markOf(event);
    if (!mark) return;
    const marks = pickable(mark.closest(".panel") ?? article);
    const step = STEPS[event.key];
    const next = step ? marks.indexOf(mark) + step : { Home: 0, End: -1 }[event.key];
    if (event.key === "Enter" || event.key === " ") toggle(mark);
    else if (next === undefined) return;
    else rove(marks, marks.at(next % marks.length))?.focus();
    event.preventDefault();
  });
  article.addEventListener("focusin", (event) => {
    const target = markOf(event);
    if (!target?.matches(":focus-visible")) return;
    const { right, top } = target.getBoundingClientRect();
    showTooltip(null, { target, clientX: right, clientY: top }, null, pointOf(target));
  });
  article.addEventListener("focusout", hideTooltip);
  return markPicked;
}

/** A chart is one stop for Tab. @param {SVGElement[]} marks @param {SVGElement | undefined} stop */
function rove(marks, stop) {
  for (const mark of marks) mark.tabIndex = mark === stop ? 0 : -1;
  return stop;
}

/** Vega keeps each mark's item on its element. @param {Element} mark @returns {Point | undefined} */
const pointOf = (mark) => Reflect.get(mark, "__data__")?.datum;

/** @param {Values} picked @param {Values} own */
function isSame(picked, own) {
  return Object.entries(picked).every(([id, value]) => covers(own[id], value));
}

/**
 * A period may have been picked while another click cut it short.
 * @param {FilterValue | undefined} own
 * @param {FilterValue} picked
 */
function covers(own, picked) {
  if (!own?.date_range || !picked.date_range) return JSON.stringify(own) === JSON.stringify(picked);
  const { start_date: first = "", end_date: last = "" } = own.date_range;
  const { start_date = "", end_date = "" } = picked.date_range;
  return first <= start_date && end_date <= last;
}
