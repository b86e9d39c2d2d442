/** @import { Embed, PageView } from "./types.js" */
import { drawCard } from "./card.js";
import { element } from "./dom.js";

/**
 * Replace what `host` holds with the page.
 * @param {HTMLElement} host
 * @param {PageView} view
 * @param {Embed} embed
 */
export function drawPage(host, { title, caution, filters, cards, tuckReadings, words }, embed) {
  host.replaceChildren(element("h1", "", title));
  const values = filters.map(({ label, text }) =>
    element("div", "", element("dt", "", label), element("dd", "", text)),
  );
  if (values.length) host.append(element("dl", "filters", ...values));
  if (caution) host.append(element("p", "note caution", caution));
  let grid = host;
  cards.forEach((card, index) => {
    if (card.row !== cards[index - 1]?.row) grid = host.appendChild(element("section", "grid"));
    grid.append(drawCard(card, words, embed, tuckReadings));
  });
}
