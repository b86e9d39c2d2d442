/** The conversation's title and, on a narrow screen, the switch between its three parts. */
/** @import { Conversation } from "./conversation.js" */
/** @import { Graph } from "./turns.js" */
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { setQuery } from "../core/router.js";
import { changes, manageButton, titleOf } from "./manage.js";
import { t } from "./words/index.js";

const PARTS = /** @type {const} */ ([
  ["chat", "chat"],
  ["tree", "branch"],
  ["page", "chart"],
]);

/** @param {Conversation} conversation */
export function titleBar(conversation) {
  const title = h("h1", "clipped");

  function draw() {
    if (!conversation.graph) return;
    title.textContent = title.title = titleOf(conversation.graph);
    document.title = `${title.textContent} · Tallytree`;
  }

  /** @param {Event} event */
  function onrename(event) {
    const graph = /** @type {CustomEvent<Graph>} */ (event).detail;
    if (graph.graph_id === conversation.id) conversation.graph = graph;
    draw();
  }

  conversation.addEventListener("change", draw);
  changes.addEventListener("rename", onrename, { signal: conversation.signal });
  const manage = manageButton(() => /** @type {Graph} */ (conversation.graph));
  return h("header", "title-bar", title, manage);
}

/** @param {Conversation} conversation @param {HTMLElement} screen */
export function partSwitch(conversation, screen) {
  const buttons = PARTS.map(([part, mark]) =>
    h("button", { type: "button", value: part, onclick: () => choose(part) }, icon(mark), t(part)),
  );

  /** @param {string} part */
  function show(part) {
    screen.dataset.part = part;
    for (const each of buttons) each.ariaPressed = String(each.value === part);
  }

  /** @param {string} part */
  function choose(part) {
    show(part);
    setQuery({ part: part === "chat" ? null : part });
  }

  const named = new URLSearchParams(location.search).get("part");
  show(PARTS.find(([part]) => part === named)?.[0] ?? "chat");
  conversation.addEventListener("page-wanted", () => choose("page"));
  return h("nav", { class: "part-switch", "aria-label": t("parts") }, ...buttons);
}
