/** What the user said. Editing it sends a sibling, and leaves it as it was. */
/** @import { Conversation } from "./conversation.js" */
/** @import { Actions } from "./thread.js" */
/** @import { TreeNode, Turn } from "./turns.js" */
import { button, iconButton, isEnter } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { draft, keepDraft } from "../core/drafts.js";
import { errorNotice } from "../core/states.js";
import { storedFiles } from "./files.js";
import { newestUnder, wordsOf } from "./turns.js";
import { t } from "./words/index.js";

/** @param {TreeNode} node @param {Conversation} conversation @param {Actions} actions */
export function drawMessage(node, conversation, actions) {
  const host = h("article", { class: "said", "aria-label": t("you") });
  const key = `edit:${node.id}`;

  function read() {
    keepDraft(key, null);
    const change = iconButton("edit", t("editMessage"), () => edit().focus());
    change.classList.add("on-hover");
    fill(
      host,
      storedFiles(node.data.attachment_ids, t("attached")),
      h("div", "line", change, h("p", "bubble", wordsOf(node))),
      siblingSwitch(node.turn, conversation),
    );
    return change;
  }

  function edit() {
    const problem = h("div", "problem");
    const send = button(t("sendBranch"), null, { kind: "primary small" });
    const input = h("textarea", {
      class: "input",
      rows: 3,
      required: true,
      "aria-label": t("editMessage"),
      /** @param {KeyboardEvent} event */
      onkeydown(event) {
        if (event.key === "Escape" && !event.isComposing) read().focus();
        if (!isEnter(event)) return;
        event.preventDefault();
        send.click();
      },
    });
    input.oninput = () => keepDraft(key, input.value);
    input.value = draft(key, wordsOf(node));

    /** @param {SubmitEvent} event */
    async function onsubmit(event) {
      event.preventDefault();
      send.disabled = true;
      try {
        await actions.resend(node, input.value);
        read();
      } catch (error) {
        fill(problem, errorNotice(error));
        send.disabled = false;
      }
    }

    const cancel = button(t("cancel"), () => read().focus(), { kind: "quiet small" });
    fill(
      host,
      h("form", { class: "stack", onsubmit }, input, problem, h("div", "row", cancel, send)),
    );
    return input;
  }

  if (draft(key, null) === null) read();
  else edit();
  return host;
}

/** @param {Turn} turn @param {Conversation} conversation */
function siblingSwitch(turn, conversation) {
  const siblings = conversation.tree.siblings(turn);
  if (siblings.length < 2) return null;
  const at = siblings.indexOf(turn);

  /** @param {"left" | "right"} side @param {string} label @param {Turn | undefined} target */
  function arrow(side, label, target) {
    const made = iconButton(side, label, () => {
      if (!target) return;
      conversation.select(newestUnder(target));
      // This button has left with its branch, so the keyboard moves to the one in its place.
      const next = document.querySelector(`[data-turn="${target.id}"] button:enabled`);
      if (next instanceof HTMLElement) next.focus();
    });
    made.disabled = !target;
    return made;
  }

  return h(
    "div",
    { class: "siblings", "data-turn": turn.id },
    arrow("left", t("previousBranch"), siblings[at - 1]),
    h("span", "", `${at + 1} / ${siblings.length}`),
    arrow("right", t("nextBranch"), siblings[at + 1]),
  );
}
