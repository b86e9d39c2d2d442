/** One run of a chain, live or past: its state, what it waits for, its steps and its result. */
/** @import { Answer, Pending } from "./types.js" */
import { hasReason, isAbort, rpc } from "../../core/api.js";
import { button } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { followRun } from "../../core/follow.js";
import { icon } from "../../core/icons.js";
import { latestOnly } from "../../core/latest.js";
import { sendOnce } from "../../core/once.js";
import { errorNotice, notice } from "../../core/states.js";
import { toastError } from "../../core/toast.js";
import { inputCard } from "../../inputs/card.js";
import { when } from "../parts/frame.js";
import { drawOutput } from "./output.js";
import { Progress } from "./progress.js";
import { statusBadge, statusOf } from "./status.js";
import { stepList } from "./steps.js";
import { t } from "./words/index.js";

/**
 * @param {{run_id: string, conversation_id: string, create_time: string}} run
 * @param {{onprogress: (progress: Progress) => void, onstatus: () => void}} listeners
 * @param {AbortSignal} signal
 */
export function runPanel({ run_id, conversation_id, create_time }, listeners, signal) {
  const progress = new Progress();
  const steps = stepList();
  const [badge, trouble, outcome] = [h("span", { role: "status" }), h("div"), h("div", "stack")];
  const stop = button(t("cancel"), cancel, { icon: "stop", kind: "small" });
  const record = h("a", { href: `/c/${conversation_id}` }, t("conversation"));
  const head = h("header", "row", badge, h("span", "muted", when(create_time)), record, stop);
  const named = { class: "surface stack chain-run", "aria-label": t("thisRun") };
  const element = h("section", named, head, trouble, outcome, steps.element);
  const nextFollow = latestOnly(signal);
  let frame = 0;
  let status = "";

  function draw() {
    frame = 0;
    if (signal.aborted) return;
    steps.show(progress);
    listeners.onprogress(progress);
    if (status === progress.status) return;
    status = progress.status;
    fill(badge, statusBadge(progress.status));
    stop.hidden = status !== "running" && status !== "waiting";
    listeners.onstatus();
  }

  /** The outcome waits for the stream's end, as a replay passes approvals that are long settled. */
  async function follow() {
    const current = nextFollow();
    /** @param {boolean} connected */
    const onconnection = (connected) => fill(trouble, !connected && notice(t("lost"), "caution"));
    try {
      for await (const event of followRun(run_id, progress.sequence, current, onconnection)) {
        progress.add(event);
        if (!frame) frame = requestAnimationFrame(draw);
      }
    } catch (error) {
      await recover(error).catch((cause) => {
        if (!isAbort(cause)) fill(trouble, errorNotice(cause));
      });
    }
    const results = await draftRows(current);
    if (current.aborted) return;
    draw();
    fill(outcome, ...(progress.answer ? drawOutcome(progress.answer, results) : []));
  }

  /** An unsaved page that an approval is about. Events have it only in parts. @param {AbortSignal} current */
  async function draftRows(current) {
    if (progress.status !== "waiting" || !progress.answer?.results.length) return [];
    const found = await rpc("orchestrator", "GetRun", { run_id }, current).catch(toastError);
    return found?.run.answer?.results ?? [];
  }

  /** An old run's events are gone, but its answer is kept. @param {unknown} error */
  async function recover(error) {
    if (!hasReason(error, "EVENTS_EXPIRED")) throw error;
    const { run } = await rpc("orchestrator", "GetRun", { run_id }, signal);
    const sequence = Number(run.last_sequence);
    Object.assign(progress, { status: statusOf(run.state), answer: run.answer, sequence });
    fill(trouble, notice(t("expired")));
  }

  /** @param {Answer} answer @param {Answer["results"]} results */
  function drawOutcome({ reply, outputs_json, pending_inputs, problem }, results) {
    if (progress.status === "waiting")
      return pending_inputs.map((one) => drawPending(one, results));
    const pages = [...progress.pageIds].map((id, index, all) => {
      const label = all.length > 1 ? t("pageNumber", { number: index + 1 }) : t("openPage");
      return h("a", { class: "button small", href: `/pages/${id}` }, icon("page"), label);
    });
    return [
      progress.status === "failed" && notice(problem?.message ?? reply, "danger"),
      progress.status === "succeeded" && reply && h("p", "chain-reply", reply),
      drawOutput(outputs_json),
      pages.length > 0 && h("div", "row", ...pages),
    ];
  }

  /** @param {Pending} pending @param {Answer["results"]} results */
  function drawPending(pending, results) {
    /** @param {object} response */
    async function respond(response) {
      const asked = { run_id, input_id: pending.input_id, ...response };
      try {
        await sendOnce("orchestrator", "RespondToRun", asked);
      } catch (error) {
        if (!hasReason(error, "INPUT_NOT_PENDING")) throw error;
        // It was answered elsewhere, and the run has gone on.
        toastError(error);
      }
      resume();
    }
    return inputCard(pending, respond, results);
  }

  async function cancel() {
    stop.disabled = true;
    await rpc("orchestrator", "CancelRun", { run_id }).then(resume, toastError);
    stop.disabled = false;
  }

  function resume() {
    fill(outcome);
    follow();
  }

  stop.hidden = true;
  follow();
  return { element, reveal: steps.reveal };
}
