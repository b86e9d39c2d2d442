/** Writes a chain. The server checks it as it is typed, and the drawing follows. */
/** @import { Chain } from "./types.js" */
import { isAbort, rpc } from "../../core/api.js";
import { button } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { draft, keepDraft } from "../../core/drafts.js";
import { latestOnly } from "../../core/latest.js";
import { sendOnce } from "../../core/once.js";
import { navigate } from "../../core/router.js";
import { emptyState, errorNotice } from "../../core/states.js";
import { textEditor } from "../parts/editor.js";
import { viewHead } from "../parts/frame.js";
import { addressOf } from "./actions.js";
import { drawGraph } from "./graph.js";
import { t } from "./words/index.js";

const PAUSE_MS = 300;
const STARTER = `name: my-chain
nodes:
  - {id: start, type: start}
  - id: count
    type: code
    language: python
    code: "{'n': iteration}"
    loop: {interval_ms: 500, until: "output['n'] >= 3"}
  - {id: done, type: end, message: "Counted to {{ nodes.count.n }}."}
edges:
  - {from: start, to: count}
  - {from: count, to: done}
`;

/** @param {Chain | null} chain Null for one that is not yet stored. @param {AbortSignal} signal */
export function chainEditor(chain, signal) {
  const saved = chain?.text ?? STARTER;
  const draftKey = `chain:${chain?.name ?? ""}`;
  const editor = textEditor(t("text"), draft(draftKey, saved), { onchange, onsave: save });
  const verdict = h("span", { role: "status" });
  const refusal = h("div");
  const preview = h("div", "chain-preview");
  const saver = button(t("save"), save, { kind: "primary" });
  const nextCheck = latestOnly(signal);
  let timer = 0;

  /** @param {string} text */
  function onchange(text) {
    keepDraft(draftKey, text === saved ? null : text);
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE_MS);
  }

  /** @returns {Promise<string | undefined>} The chain's name, if it is valid. */
  async function check() {
    const current = nextCheck();
    try {
      const asked = { text: editor.input.value };
      const { problems, graph, name } = await rpc("orchestrator", "ValidateChain", asked, current);
      const count = problems.length;
      editor.showProblems(problems);
      verdict.className = count ? "badge danger" : "badge success";
      fill(verdict, count ? t("problems", { count }) : t("valid"));
      fill(refusal);
      // While the text cannot be read at all, as in the middle of a line, the last drawing stays.
      if (graph?.nodes.length)
        fill(preview, drawGraph(graph, ({ line }) => editor.goTo(line)).element);
      else if (!preview.firstChild)
        fill(preview, emptyState("chain", t("noGraph"), t("noGraphWhy")));
      return count ? undefined : name;
    } catch (error) {
      if (!isAbort(error)) fill(refusal, errorNotice(error));
    }
  }

  async function save() {
    clearTimeout(timer);
    saver.disabled = true;
    const text = editor.input.value;
    const name = await check();
    try {
      if (!name) return editor.input.focus();
      // Neither another chain of that name nor another tab's change is overwritten.
      const expected_revision = name === chain?.name ? chain.revision : 0;
      await sendOnce("orchestrator", "PutChain", { text, expected_revision }, signal);
      leave(addressOf(name));
    } catch (error) {
      fill(refusal, errorNotice(error));
    } finally {
      saver.disabled = false;
    }
  }

  /** @param {string} address */
  function leave(address) {
    keepDraft(draftKey, null);
    navigate(address, { replace: true });
  }

  check();
  const cancel = button(t("discard"), () => leave(chain ? addressOf(chain.name) : "/chains"));
  const title = chain ? t("editNamed", { name: chain.name }) : t("create");
  const text = h("div", "stack", refusal, editor.element);
  const columns = h("div", "chain-columns", text, preview);
  return h("div", "", viewHead(title, t("editorWhy"), verdict, cancel, saver), columns);
}
