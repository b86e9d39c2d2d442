/** @import { Card, Embed, Words } from "./types.js" */
import { drawPanel } from "./chart.js";
import { disclosure, element } from "./dom.js";
import { drawFigures } from "./kpi.js";
import { drawSql } from "./sql.js";
import { drawTable } from "./table.js";

/**
 * @param {Card} card
 * @param {Words} words
 * @param {Embed} embed
 * @param {boolean} tuckReading
 */
export function drawCard(card, words, embed, tuckReading) {
  const header = element("header", "");
  if (card.title) header.append(element("h2", "", card.title));

  const sources = element("div", "sources");
  const reading = element("p", "reading", card.reading);
  // Four figures share a row, which leaves each little room.
  const brief = card.kind === "kpi";
  const readingLabel = brief ? words.readingInShort : words.reading;
  if (card.reading && tuckReading) sources.append(disclosure(readingLabel, () => reading));
  else if (card.reading) header.append(reading);
  if (card.sql) sources.append(disclosure("SQL", () => drawSql(card.sql, words)));
  if (card.kind === "chart" || card.kind === "kpi") {
    const { table } = card;
    const label = brief ? words.rows : `${words.rows} (${table.count})`;
    sources.append(disclosure(label, () => drawTable(table, words)));
  }
  // One name, so that opening one closes the others.
  for (const details of sources.querySelectorAll("details")) details.name = card.id;

  const body = element("div", "body", ...drawBody(card, words, embed));
  const notes = card.notes.map((note) => element("p", "note", note));
  const article = element("article", `card ${card.kind}`, header, body, ...notes, sources);
  article.dataset.component = card.id;
  if (card.kind === "kpi") article.style.flexGrow = String(card.figures.length);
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
      return [drawFigures(card.figures)];
    case "table":
      return [drawTable(card.table, words)];
    case "message":
      return [element("p", "message", card.message)];
  }
}
