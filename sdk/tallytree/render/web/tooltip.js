/** @import { Point } from "./types.js" */
import { element } from "./dom.js";

const POINTER_GAP = 14;
const tooltip = element("dl", "tooltip");
tooltip.role = "tooltip";

/**
 * Vega calls this as the pointer moves. Its own tooltip would take some column names as markup.
 * @param {unknown} _handler
 * @param {MouseEvent} event
 * @param {unknown} _item
 * @param {Point | null | undefined} point
 */
export function showTooltip(_handler, event, _item, point) {
  if (!point?.details) {
    tooltip.remove();
    return;
  }
  tooltip.replaceChildren(
    ...point.details.flatMap(([label, text]) => [
      element("dt", "", label),
      element("dd", "", text),
    ]),
  );
  document.body.append(tooltip);
  const { clientWidth, clientHeight } = document.documentElement;
  tooltip.style.left = `${besidePointer(event.clientX, tooltip.offsetWidth, clientWidth)}px`;
  tooltip.style.top = `${besidePointer(event.clientY, tooltip.offsetHeight, clientHeight)}px`;
}

/**
 * @param {number} pointer
 * @param {number} size
 * @param {number} room
 */
function besidePointer(pointer, size, room) {
  const after = pointer + POINTER_GAP;
  return after + size <= room ? after : Math.max(0, pointer - POINTER_GAP - size);
}
