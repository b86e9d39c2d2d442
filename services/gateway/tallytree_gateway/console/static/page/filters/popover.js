import { h } from "../../core/dom.js";

const GAP = 6;

/**
 * Open a small form under a button. Escape, a click outside or tabbing away closes it.
 * @param {HTMLButtonElement} opener
 * @param {HTMLElement} after It follows this in the document, and so in the order of Tab.
 * @param {string} label
 * @param {(close: () => void, closed: AbortSignal) => HTMLElement} makeContent
 */
export function openPopover(opener, after, label, makeContent) {
  if (opener.popoverTargetElement) return;
  const closed = new AbortController();
  const attributes = { popover: "auto", role: "dialog", "aria-label": label };
  const popover = h("div", { class: "filter-popover", ...attributes });
  const close = () => popover.togglePopover(false);
  const place = () => {
    const { left, bottom } = opener.getBoundingClientRect();
    if (!opener.isConnected) return;
    const top = Math.max(GAP, Math.min(bottom + GAP, innerHeight - 320));
    const rightmost = document.documentElement.clientWidth - popover.offsetWidth - GAP;
    popover.style.left = `${Math.max(GAP, Math.min(left, rightmost))}px`;
    popover.style.top = `${top}px`;
    popover.style.maxHeight = `${innerHeight - top - GAP}px`;
  };
  popover.addEventListener("toggle", () => {
    const open = popover.matches(":popover-open");
    opener.ariaExpanded = String(open);
    // While it is open, its button closes it.
    opener.popoverTargetElement = open ? popover : null;
    if (open) return;
    closed.abort();
    popover.remove();
  });
  popover.addEventListener("focusout", ({ relatedTarget }) => {
    const left = relatedTarget instanceof Node && !popover.contains(relatedTarget);
    if (left && relatedTarget !== opener) setTimeout(close);
  });
  addEventListener("scroll", place, { capture: true, signal: closed.signal });
  addEventListener("resize", place, { signal: closed.signal });
  popover.append(makeContent(close, closed.signal));
  after.after(popover);
  popover.showPopover();
  place();
  /** @type {HTMLElement | null} */ (popover.querySelector("input, button"))?.focus();
}
