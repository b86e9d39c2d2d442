/** The drawn tree, with the controls that fold it away and compare two of its turns. */
/** @import { Conversation } from "../conversation/conversation.js" */
import { pageOf, wordsOf } from "../conversation/turns.js";
import { t } from "../conversation/words/index.js";
import { button, iconButton } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { menuButton } from "../core/menu.js";
import { store, stored } from "../core/storage.js";
import { drawTree, focusTurn } from "./drawing.js";

/** @param {Conversation} conversation */
export function treePanel(conversation) {
  const narrow = matchMedia("(width < 820px)");
  const canvas = h("div", "tree-canvas");
  const count = h("span", "badge");
  const compare = button(t("compare"), () => {}, { icon: "columns", kind: "quiet small" });
  const fold = iconButton("down", t("foldTree"), () => setFolded(!stored("tree-folded", false)));
  fold.classList.add("fold");
  const head = h(
    "header",
    "",
    h("h2", "", t("tree")),
    count,
    h("p", "clipped", t("treeHint")),
    compare,
    fold,
  );
  const panel = h("section", { class: "tree-panel", "aria-label": t("tree") }, head, canvas);

  /** @param {boolean} folded */
  function setFolded(folded) {
    store("tree-folded", folded);
    panel.classList.toggle("folded", folded);
    fold.ariaExpanded = String(!folded);
  }

  /** Other turns that made a page, newest first. */
  function comparable() {
    const shown = pageOf(conversation.revisited ?? conversation.selected);
    const made = conversation.tree.turns.filter(({ last }) => last.data.page_id);
    return made.filter((turn) => pageOf(turn) !== shown).reverse();
  }

  function reveal() {
    const chosen = canvas.querySelector("[aria-selected=true]");
    chosen?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  function draw() {
    const focused = canvas.querySelector(":focus")?.getAttribute("data-id");
    fill(canvas, drawTree(conversation, narrow.matches));
    const leaves = conversation.tree.turns.filter((turn) => !turn.children.length);
    count.textContent = t("branches", { count: leaves.length });
    compare.disabled = comparable().length === 0;
    reveal();
    focusTurn(canvas, focused);
  }

  menuButton(compare, () =>
    comparable().map((turn) => ({
      label: wordsOf(turn.first),
      checked: turn === conversation.compared,
      choose: () => conversation.compare(turn === conversation.compared ? null : turn),
    })),
  );
  setFolded(stored("tree-folded", false));
  const resizes = new ResizeObserver(reveal);
  resizes.observe(canvas);
  conversation.signal.addEventListener("abort", () => resizes.disconnect());
  narrow.addEventListener("change", draw, { signal: conversation.signal });
  conversation.addEventListener("change", draw);
  return panel;
}
