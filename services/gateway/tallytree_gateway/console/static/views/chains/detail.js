/** A stored chain: its drawing, the form that starts it, the run that is open, and past runs. */
/** @import { Chain } from "./types.js" */
import { hasCode, isAbort, rpc } from "../../core/api.js";
import { button } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { latestOnly } from "../../core/latest.js";
import { navigate, setQuery } from "../../core/router.js";
import { errorNotice, notice } from "../../core/states.js";
import { moreButton, region, viewHead, when } from "../parts/frame.js";
import { addressOf, chainMenu } from "./actions.js";
import { runForm } from "./form.js";
import { drawGraph } from "./graph.js";
import { runPanel } from "./run.js";
import { statusMark, statusOf } from "./status.js";
import { t } from "./words/index.js";

const RUNS_AT_A_TIME = 10;

/** @typedef {{run_id: string, state: string, text: string, create_time: string}} Run */

/** @param {Chain} chain @param {AbortSignal} signal */
export function chainDetail(chain, signal) {
  const { name, revision } = chain;
  const editing = `${addressOf(name)}?edit`;
  const picture = h("div", "stack chain-preview");
  const open = h("div");
  let openId = new URLSearchParams(location.search).get("run") ?? "";
  const nextWatch = latestOnly(signal);
  let listed = RUNS_AT_A_TIME;

  /** @param {string} runId */
  async function openRun(runId) {
    const current = nextWatch();
    openId = runId;
    setQuery({ run: runId });
    try {
      const { run } = await rpc("orchestrator", "GetRun", { run_id: runId }, current);
      const ran = await revisionOf(run.chain, current);
      const graph = drawGraph((ran ?? chain).graph, ({ id }) => panel.reveal(id));
      /** @type {ReturnType<typeof runPanel>} */
      const panel = runPanel(
        run,
        {
          onprogress: (progress) => graph.showStates((id) => ran && progress.stateOf(id)),
          onstatus: runs.reload,
        },
        current,
      );
      const older = ran && ran !== chain && notice(t("olderRevision", { revision: ran.revision }));
      fill(picture, older, graph.element);
      fill(open, panel.element);
    } catch (error) {
      if (!isAbort(error)) fill(open, errorNotice(error));
    }
  }

  /**
   * The chain as it was when it ran. Undefined if that has been deleted.
   * @param {{name: string, revision: number} | undefined} ran
   * @param {AbortSignal} current
   * @returns {Promise<Chain | undefined>}
   */
  async function revisionOf(ran, current) {
    if (ran?.name !== name) return undefined;
    if (ran.revision === revision) return chain;
    try {
      return (await rpc("orchestrator", "GetChain", ran, current)).chain;
    } catch (error) {
      if (!hasCode(error, "NOT_FOUND")) throw error;
    }
  }

  const runs = region(async (current) => {
    const asked = { chain: name, page_size: listed };
    /** @type {{runs: Run[], next_page_token: string}} */
    const found = await rpc("orchestrator", "ListRuns", asked, current);
    if (!found.runs.length) return h("p", "muted", t("noRuns"));
    const more = found.next_page_token && button(t("olderRuns"), listMore, { kind: "quiet" });
    return h("div", "surface listing", h("ul", "items", ...found.runs.map(drawRun)), more);
  }, signal);

  function listMore() {
    listed *= 3;
    runs.reload();
  }

  /** @param {Run} run */
  function drawRun({ run_id, state, text, create_time }) {
    const onclick = async () => {
      await openRun(run_id);
      open.scrollIntoView({ block: "center" });
    };
    const opener = h(
      "button",
      { type: "button", "aria-current": run_id === openId, onclick },
      statusMark(statusOf(state)),
      h("code", "clipped", text),
      when(create_time),
    );
    return h("li", "past-run", opener);
  }

  fill(picture, drawGraph(chain.graph, () => navigate(editing)).element);
  if (openId) openRun(openId);
  const head = viewHead(
    [name, h("span", "badge", t("revision", { revision }))],
    chain.description,
    h("a", { class: "button", href: editing }, icon("edit"), t("edit")),
    moreButton(name, chainMenu(name, () => navigate("/chains")).slice(1), ""),
  );
  const past = [h("h2", "", t("runs")), runs.element];
  const side = h("div", "stack chain-side", runForm(chain, openRun, signal), open, ...past);
  return h("div", "", head, h("div", "chain-columns", side, picture));
}
