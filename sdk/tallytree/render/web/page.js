/** @import { Embed, PageView } from "./types.js" */
import { drawCard } from "./card.js";
import { element } from "./dom.js";

/**
 * Replace what `host` holds with the page.
 * @param {HTMLElement} host
 * @param {PageView} view
 * @param {Embed} embed
 */
export function drawPage(host, { title, cards, words }, embed) {
  host.replaceChildren(element("h1", "", title));
  let grid = host;
  cards.forEach((card, index) => {
    // Figures get rows of their own, so that none is stretched to the height of a chart.
    if (index === 0 || (card.kind === "kpi") !== (cards[index - 1]?.kind === "kpi")) {
      grid = host.appendChild(element("section", "grid"));
    }
    const repeatsTitle = cards.length === 1 && card.title === title;
    grid.append(drawCard(repeatsTitle ? { ...card, title: "" } : card, words, embed));
  });
}
