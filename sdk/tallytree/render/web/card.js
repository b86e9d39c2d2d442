/** @import { Card, Embed, Words } from "./types.js" */
import { drawPanel } from "./chart.js";
import { disclosure, element } from "./dom.js";
import { drawFigures } from "./kpi.js";
import { drawTable } from "./table.js";

const MOST_COLUMNS_IN_HALF_A_ROW = 4;

/**
 * @param {Card} card
 * @param {Words} words
 * @param {Embed} embed
 */
export function drawCard(card, words, embed) {
  const header = element("header", "");
  if (card.title) header.append(element("h2", "", card.title));
  if (card.reading) header.append(element("p", "reading", card.reading));

  const sources = element("div", "sources");
  if (card.sql) sources.append(disclosure("SQL", () => element("pre", "sql", card.sql)));
  if (card.kind === "chart" || card.kind === "kpi") {
    const { table } = card;
    sources.append(disclosure(`${words.rows} (${table.count})`, () => drawTable(table, words)));
  }

  const body = element("div", "body", ...drawBody(card, words, embed));
  const notes = card.notes.map((note) => element("p", "note", note));
  const article = element("article", `card ${card.kind}`, header, body, ...notes, sources);
  article.dataset.component = card.id;
  article.classList.toggle("wide", needsWholeRow(card));
  return article;
}

/**
 * @param {Card} card
 * @param {Words} words
 * @param {Embed} embed
 */
function drawBody(card, words, embed) {
  switch (card.kind) {
    case "chart":
      return card.panels.map((panel) => drawPanel(panel, words, embed));
    case "kpi":
      return [drawFigures(card.table, card.title)];
    case "table":
      return [drawTable(card.table, words)];
    case "message":
      return [element("p", "message", card.message)];
  }
}

/** @param {Card} card */
function needsWholeRow(card) {
  if (card.kind === "chart") return card.panels.length > 1;
  return card.kind !== "message" && card.table.columns.length > MOST_COLUMNS_IN_HALF_A_ROW;
}
