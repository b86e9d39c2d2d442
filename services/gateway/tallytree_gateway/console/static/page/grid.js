/** The cards, drawn by the renderer that exported files use too. */
/** @import { Pane } from "./pane.js" */
/** @import { LiveCard, LiveView } from "./types.js" */
import { drawCard } from "/render/card.js";
import { hideTooltip } from "/render/tooltip.js";
import { iconButton } from "../core/controls.js";
import { arrange, h } from "../core/dom.js";
import { menuButton } from "../core/menu.js";
import { pickableMarks } from "./marks.js";
import { download } from "./server.js";
import { embed } from "./vega.js";
import { t } from "./words/index.js";

const STYLES = ["/render/page.css", "/static/styles/controls.css", "/static/page/cards.css"];

/** @typedef {{json: string, article: HTMLElement, markPicked(): void}} Drawn */

/** @param {Pane} pane */
export function cardGrid(pane) {
  const element = h("div", { class: "page-cards", hidden: true });
  // The renderer's style sheet is written for a document of its own.
  const shadow = element.attachShadow({ mode: "open" });
  const ready = Promise.all(
    STYLES.map(
      (href) =>
        new Promise((done) => {
          shadow.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
        }),
    ),
  );
  const rows = shadow.appendChild(h("div"));
  /** @type {Map<string, Drawn>} */
  const drawn = new Map();

  /** A card that has not changed stays, with its focus. @param {LiveCard} card @param {LiveView} view */
  function articleFor(card, view) {
    const json = JSON.stringify([card, view.tuckReadings, card.title || view.title]);
    let current = drawn.get(card.id);
    if (current?.json !== json) {
      const article = drawCard(card, view.words, embed, view.tuckReadings);
      addTools(article, card, card.title || view.title);
      const picks = view.cards.length > 1 ? (card.picks ?? []) : [];
      const markPicked = pickableMarks(article, card.id, picks, pane);
      if (current) carryOver(current.article, article);
      current = { json, article, markPicked };
      drawn.set(card.id, current);
    }
    current.markPicked();
    return current.article;
  }

  /** @param {HTMLElement} article @param {LiveCard} card @param {string} title */
  function addTools(article, card, title) {
    const header = article.querySelector("header");
    if (card.restricted)
      header?.append(h("span", { class: "tag", title: t("restrictedWhy") }, t("restricted")));
    if (card.rewritten) article.querySelector(".sources")?.before(h("p", "note", t("rewritten")));
    if (!card.sql) return;
    const opener = iconButton("download", t("download", { title }));
    /** @param {"csv" | "png"} format */
    const save = (format) => () =>
      download(
        { pageId: pane.pageId, state: pane.state, title, component: card.id },
        format,
        opener,
      );
    menuButton(opener, () => [
      { label: t("asCsv"), icon: "table", choose: save("csv") },
      { label: t("asPng"), icon: "image", choose: save("png") },
    ]);
    header?.append(opener);
  }

  /** @param {LiveView} view */
  function show(view) {
    hideTooltip();
    const numbers = [...new Set(view.cards.map((card) => card.row))];
    const sections = numbers.map((number, index) => {
      const section = rows.children[index] ?? h("section", "grid");
      const cards = view.cards.filter((card) => card.row === number);
      arrange(
        section,
        cards.map((card) => articleFor(card, view)),
      );
      return section;
    });
    arrange(rows, sections);
    element.hidden = false;
  }
  return { element, ready, show };
}

/**
 * What was unfolded or focused stays so, and the old chart holds its place until the new is drawn.
 * @param {HTMLElement} old
 * @param {HTMLElement} next
 */
function carryOver(old, next) {
  if (old.querySelector(".panel :focus")) {
    const refocus = () => {
      const stop = next.querySelector('.panel [tabindex="0"]');
      if (stop instanceof SVGElement && document.activeElement === document.body)
        stop.focus({ preventScroll: true });
    };
    next.addEventListener("drawn", refocus, { once: true });
  }
  const [folds, panels] = [old.querySelectorAll("details"), old.querySelectorAll(".panel")];
  next.querySelectorAll("details").forEach((details, index) => {
    details.open = folds[index]?.open ?? false;
  });
  next.querySelectorAll(".panel").forEach((panel, index) => {
    panel.append(...(panels[index]?.children ?? []));
  });
}
