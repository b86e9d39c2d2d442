/** @import { Embed, Panel, Words } from "./types.js" */
import { element } from "./dom.js";
import { showTooltip } from "./tooltip.js";

const EMBED_OPTIONS = {
  mode: "vega-lite",
  // Interprets expressions, where the default would need the policy's 'unsafe-eval'.
  ast: true,
  // SVG takes its colours from the style sheet, so a change of theme needs no new drawing.
  renderer: "svg",
  actions: false,
  defaultStyle: false,
  tooltip: showTooltip,
};

/**
 * An element that draws the panel once it is laid out, and again whenever its width changes.
 * It sends a "drawn" event after each drawing.
 * @param {Panel} panel
 * @param {Words} words
 * @param {Embed} embed
 */
export function drawPanel(panel, words, embed) {
  const host = element("div", "panel");
  host.ariaBusy = "true";
  let drawnWidth = 0;
  /** @type {{finalize(): void} | undefined} */
  let drawing;

  const redraw = async () => {
    const width = host.clientWidth;
    if (!host.isConnected) drawing?.finalize();
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    const params = panel.params.map((p) => (p.name === "room" ? { ...p, value: width } : p));
    // The old drawing stays until the new one is ready, so that the page keeps its height.
    const canvas = element("div", "");
    try {
      const next = await embed(canvas, structuredClone({ ...panel, width, params }), EMBED_OPTIONS);
      drawing?.finalize();
      drawing = next;
      host.replaceChildren(canvas);
    } catch (error) {
      console.error(error);
      host.replaceChildren(element("p", "message", words.notDrawn));
    }
    host.ariaBusy = "false";
    host.dispatchEvent(new Event("drawn", { bubbles: true }));
  };

  let queue = Promise.resolve();
  new ResizeObserver(() => {
    requestAnimationFrame(() => {
      queue = queue.then(redraw);
    });
  }).observe(host);
  return host;
}
