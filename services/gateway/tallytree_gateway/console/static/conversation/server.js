/** Reading a conversation from the services. */
/** @import { Graph, Tree } from "./turns.js" */
/** @import { PendingInput } from "../inputs/card.js" */
/** @import { Result } from "../inputs/rows.js" */
import { hasCode, listAll, rpc } from "../core/api.js";
import { followRun } from "../core/follow.js";

/** @typedef {{runId: string, input: PendingInput, results: Result[]}} Waiting */

const NODES_AT_ONCE = 100;

/**
 * Add a conversation's nodes to `tree`, and return the state of its runs.
 * @param {Tree} tree
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function readInto(tree, id, signal) {
  /** @param {string} state */
  const runsIn = (state) =>
    listAll("orchestrator", "ListRuns", "runs", { conversation_id: id, state }, signal);
  // In the order that a run moves, and before the nodes, so that one which moves on is not missed.
  const active = [...(await runsIn("RUN_STATE_QUEUED")), ...(await runsIn("RUN_STATE_RUNNING"))];
  /** @type {Map<string, Waiting>} */
  const pending = new Map();
  for (const { run_id } of await runsIn("RUN_STATE_AWAITING_INPUT")) {
    const { run } = await rpc("orchestrator", "GetRun", { run_id }, signal);
    for (const input of run.answer?.pending_inputs ?? [])
      pending.set(input.input_id, { runId: run_id, input, results: run.answer.results });
  }
  let page = {
    graph: /** @type {Graph | null} */ (null),
    nodes: [],
    next_page_token: tree.lastPage,
  };
  do {
    const wanted = { graph_id: id, page_size: NODES_AT_ONCE, page_token: page.next_page_token };
    page = await rpc("graphstore", "GetGraph", wanted, signal);
    tree.add(page.nodes);
    tree.lastPage = wanted.page_token;
  } while (page.next_page_token);
  return { graph: page.graph, pending, active };
}

/**
 * As `followRun`. A run that waited for days has lost its first events, and is followed from now.
 * @type {typeof followRun}
 */
export async function* eventsOf(run_id, sequence, signal, onconnection) {
  try {
    yield* followRun(run_id, sequence, signal, onconnection);
  } catch (error) {
    if (!hasCode(error, "OUT_OF_RANGE")) throw error;
    const { run } = await rpc("orchestrator", "GetRun", { run_id }, signal);
    yield* followRun(run_id, Number(run.last_sequence), signal, onconnection);
  }
}
