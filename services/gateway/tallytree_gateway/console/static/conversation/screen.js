/** The one screen: a conversation, its tree and the live page. */
import { composer } from "../composer/composer.js";
import { Sources } from "../composer/sources.js";
import { hasCode } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { emptyState } from "../core/states.js";
import { treePanel } from "../tree/panel.js";
import { acceptDrops } from "../uploads/drop.js";
import { Conversation } from "./conversation.js";
import { partSwitch, titleBar } from "./header.js";
import { pages } from "./pages.js";
import { thread } from "./thread.js";
import { welcome } from "./welcome.js";
import { t } from "./words/index.js";

/** @param {HTMLElement} host @param {{id?: string}} params @param {AbortSignal} signal */
export async function mount(host, { id = "" }, signal) {
  const conversation = new Conversation(id, signal);
  const sources = new Sources(conversation);
  try {
    await Promise.all([conversation.open(), sources.load()]);
  } catch (error) {
    if (!hasCode(error, "NOT_FOUND") && !hasCode(error, "INVALID_ARGUMENT")) throw error;
    const begin = h("a", { class: "button primary", href: "/" }, t("begin"));
    return fill(host, emptyState("chat", t("missing"), t("missingText"), begin));
  }

  const writer = composer(conversation, sources);
  const { heading, ideas } = welcome(conversation, sources, writer.say);
  const footer = h("div", "thread-end");
  const chat = h(
    "div",
    "chat",
    titleBar(conversation),
    heading,
    ...thread(conversation, writer, footer),
    writer.element,
  );
  const screen = h("div", "screen");
  const stage = h("div", "beside", treePanel(conversation), pages(conversation));
  screen.append(partSwitch(conversation, screen), chat, stage);

  conversation.addEventListener("change", () => {
    const blank = !conversation.selected;
    screen.classList.toggle("blank", blank);
    screen.classList.toggle("comparing", Boolean(conversation.compared));
    const home = blank ? chat : footer;
    if (ideas.parentNode !== home) home.append(ideas);
  });
  // Failing is not worth a word: nothing was asked for, and the next action reads it again.
  const catchUp = () => document.hidden || conversation.catchUp().catch(() => {});
  document.addEventListener("visibilitychange", catchUp, { signal });
  acceptDrops(screen, writer.takeFiles, signal);
  fill(host, screen);
  conversation.changed();
  writer.focus();
}
