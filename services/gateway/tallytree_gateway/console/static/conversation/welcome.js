/** What leads to a first question about a source: its import notes, and questions that it can answer. */
/** @import { Sources } from "../composer/sources.js" */
/** @import { Conversation } from "./conversation.js" */
import { isAbort, messageOf, rpc } from "../core/api.js";
import { button } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { language } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { emptyState, loadingState, notice } from "../core/states.js";
import { t } from "./words/index.js";

/**
 * @param {Conversation} conversation
 * @param {Sources} sources
 * @param {(text: string) => unknown} say
 */
export function welcome(conversation, sources, say) {
  const heading = h("header", "greeting");
  const ideas = h("div", "ideas");
  /** @type {unknown} */
  let drawnFor = false;

  function draw() {
    const none = sources.all.length === 0;
    const { current } = sources;
    fill(
      heading,
      h("h1", "", t(none ? "firstRun" : "greeting")),
      h("p", "", t(none ? "firstRunText" : "greetingText")),
    );
    const fresh = !conversation.selected || sources.isNewHere;
    ideas.hidden = !fresh;
    if (!fresh || drawnFor === current) return;
    drawnFor = current;
    if (!current) return fill(ideas, none && firstRun(sources));
    const questions = h("div", "questions", loadingState(4));
    fill(
      ideas,
      current.notes.length > 0 && importNotes(current.notes),
      h("h2", "", t("tryAsking", { source: current.name })),
      questions,
    );
    suggest(questions, current.source_id);
  }

  /** @param {HTMLElement} host @param {string} source */
  async function suggest(host, source) {
    try {
      const wanted = { source, language: language(), count: 4 };
      const { questions } = await rpc("sqlgen", "SuggestQuestions", wanted, conversation.signal);
      /** @param {string} text */
      const idea = (text) =>
        h(
          "button",
          { type: "button", class: "idea", onclick: () => say(text) },
          icon("spark"),
          h("span", "", text),
        );
      fill(host, ...questions.map(idea), !questions.length && notice(t("noIdeas")));
    } catch (error) {
      if (!isAbort(error)) fill(host, notice(messageOf(error), "caution"));
    }
  }

  sources.addEventListener("change", draw);
  conversation.addEventListener("change", draw);
  return { heading, ideas };
}

/** @param {string[]} notes */
function importNotes(notes) {
  const summary = h("summary", "", icon("info"), t("importNotes", { count: notes.length }));
  const list = h("ul", "", ...notes.map((note) => h("li", "", note)));
  return h("details", { class: "import-notes", open: notes.length <= 3 }, summary, list);
}

/** @param {Sources} sources */
function firstRun(sources) {
  const upload = button(t("upload"), () => sources.chooseFile(), {
    icon: "upload",
    kind: "primary",
  });
  const connect = h("a", { class: "button", href: "/sources" }, icon("database"), t("connect"));
  return h(
    "div",
    "first-run",
    emptyState("table", t("dropData"), t("dropDataText"), upload, connect),
  );
}
