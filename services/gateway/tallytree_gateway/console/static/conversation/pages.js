/** The selected turn's live page, and beside it the page of the turn that it is compared with. */
/** @import { Conversation } from "./conversation.js" */
/** @import { Turn } from "./turns.js" */
import { button } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { latestOnly } from "../core/latest.js";
import { emptyState, errorState, loadingState } from "../core/states.js";
import { mountPage } from "../page/pane.js";
import { pageOf, wordsOf } from "./turns.js";
import { t } from "./words/index.js";

/** @param {Conversation} conversation */
export function pages(conversation) {
  const close = button(t("closeComparison"), () => conversation.compare(null), {
    icon: "close",
    kind: "small",
  });
  const main = slot("main", t("page"), conversation.signal);
  const other = slot("compared", t("comparedPage"), conversation.signal, close);

  function draw() {
    const { selected, revisited, compared, running } = conversation;
    const turn = revisited ?? selected;
    const inWords = running?.stages.some(({ name }) => name === "chat" || name === "command");
    main.show(pageOf(turn), Boolean(running) && !inWords);
    main.caption(compared || revisited ? turn : null);
    other.show(pageOf(compared), false);
    other.caption(compared);
    other.element.hidden = !compared;
  }

  conversation.addEventListener("change", draw);
  conversation.addEventListener("progress", draw);
  return h("div", "page-slots", main.element, other.element);
}

/** @param {string} name @param {string} label @param {AbortSignal} signal @param {Node} [action] */
function slot(name, label, signal, action) {
  const words = h("span", "clipped");
  const head = h("header", "", icon("branch"), words, action);
  const body = h("div", "slot-body");
  const element = h("section", { class: `page-slot ${name}`, "aria-label": label }, head, body);
  const nextMount = latestOnly(signal);
  /** @type {string | boolean | null} */
  let showing = null;

  /** @param {string} pageId @param {boolean} expected Whether one may be on its way. */
  async function show(pageId, expected) {
    if (showing === (pageId || expected)) return;
    showing = pageId || expected;
    const host = h("div", "slot-host");
    const until = nextMount();
    fill(body, host);
    try {
      if (pageId) await mountPage(host, { pageId, slot: name }, until);
      else
        fill(host, expected ? loadingState() : emptyState("chart", t("noPage"), t("noPageText")));
    } catch (error) {
      if (!until.aborted) fill(host, errorState(error));
    }
  }

  /** @param {Turn | null} turn */
  function caption(turn) {
    head.hidden = !turn;
    words.textContent = turn ? wordsOf(turn.first) : "";
  }

  return { element, show, caption };
}
