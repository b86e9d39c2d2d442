/** @import { Point } from "./types.js" */
import { element } from "./dom.js";

const POINTER_GAP = 14;
const tooltip = element("dl", "tooltip");
tooltip.role = "tooltip";
// In the top layer, no pane around the page can clip or shift it.
tooltip.popover = "manual";

/**
 * Vega calls this as the pointer moves. Its own tooltip would take some column names as markup.
 * @param {unknown} _handler
 * @param {Pick<MouseEvent, "clientX" | "clientY" | "target"> | null} event Null when a chart goes.
 * @param {unknown} _item
 * @param {Point | null | undefined} point
 */
export function showTooltip(_handler, event, _item, point) {
  const panel = event?.target instanceof Element ? event.target.closest(".panel") : null;
  if (!event || !point?.details || !panel?.isConnected) {
    hideTooltip();
    return;
  }
  tooltip.replaceChildren(
    ...point.details.flatMap(([label, text]) => [
      element("dt", "", label),
      element("dd", "", text),
    ]),
  );
  if (tooltip.parentNode !== panel) panel.append(tooltip);
  tooltip.togglePopover(true);
  const { clientWidth, clientHeight } = document.documentElement;
  tooltip.style.left = `${besidePointer(event.clientX, tooltip.offsetWidth, clientWidth)}px`;
  tooltip.style.top = `${besidePointer(event.clientY, tooltip.offsetHeight, clientHeight)}px`;
}

export function hideTooltip() {
  tooltip.remove();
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
