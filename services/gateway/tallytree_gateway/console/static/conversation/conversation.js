/** One conversation: its tree, its runs, and where in it the user is. It draws nothing. */
/** @import { Graph, Turn } from "./turns.js" */
/** @import { Response } from "../inputs/card.js" */
/** @import { Waiting } from "./server.js" */
import { clock, hasCode, rpc } from "../core/api.js";
import { sendOnce } from "../core/once.js";
import { setQuery } from "../core/router.js";
import { toastError } from "../core/toast.js";
import { LiveRun } from "./live-run.js";
import { announceChange } from "./manage.js";
import { eventsOf, readInto } from "./server.js";
import { Tree } from "./turns.js";

/**
 * Dispatches "change"; "progress" when only a live run has moved on; "replied" when one has ended
 * or begun to wait; and "page-wanted" when the user asks to see a page.
 */
export class Conversation extends EventTarget {
  /** @type {Graph | null} */
  graph = null;
  tree = new Tree();
  /** @type {Turn | null} Where the next message continues from. */
  selected = null;
  /** @type {Turn | null} An earlier turn of the branch, whose page is on show. */
  revisited = null;
  /** @type {Turn | null} */
  compared = null;
  /** @type {Map<string, LiveRun>} */
  live = new Map();
  /** @type {Map<string, Waiting>} What runs wait for, by input id. */
  pending = new Map();
  #reading = Promise.resolve();

  /** @param {string} id Empty until the first message is sent. @param {AbortSignal} signal */
  constructor(id, signal) {
    super();
    this.id = id;
    this.signal = signal;
  }

  /** The run that the selected turn is waiting on. */
  get running() {
    return this.live.get(this.selected?.last.data.run_id);
  }

  /** Read it, and return to the place that the address names. */
  async open() {
    if (!this.id) return;
    const query = new URLSearchParams(location.search);
    await this.refresh();
    const { tree } = this;
    this.selected = tree.turnOf(query.get("node")) ?? tree.turnOf(this.graph?.current_node_id);
    this.revisited = tree.turnOf(query.get("show"));
    this.compared = tree.turnOf(query.get("compare"));
    this.changed();
  }

  /** Read what is new. Reads take turns, so an older one never undoes a newer. */
  refresh() {
    const read = () => this.#read();
    this.#reading = this.#reading.then(read, read);
    return this.#reading;
  }

  async #read() {
    const { graph, pending, active } = await readInto(this.tree, this.id, this.signal);
    this.graph = graph;
    this.pending = pending;
    for (const run of active) this.#follow(run, 0);
  }

  changed() {
    if (this.signal.aborted) return;
    if (this.compared === this.selected) this.compared = null;
    if (this.id)
      setQuery({ node: this.selected?.id, show: this.revisited?.id, compare: this.compared?.id });
    this.dispatchEvent(new Event("change"));
  }

  /** Continue from this turn, here and in any other client. @param {Turn} turn */
  select(turn) {
    if (turn === this.compared) this.compared = this.selected;
    this.selected = turn;
    this.revisited = null;
    this.changed();
    const place = { graph_id: this.id, node_id: turn.last.id };
    rpc("graphstore", "SetCurrentNode", place).catch(toastError);
  }

  /** @param {Turn} turn */
  revisit(turn) {
    this.revisited = turn === this.selected ? null : turn;
    this.changed();
    this.dispatchEvent(new Event("page-wanted"));
  }

  /** @param {Turn | null} turn */
  compare(turn) {
    this.compared = turn;
    this.changed();
    if (turn) this.dispatchEvent(new Event("page-wanted"));
  }

  /**
   * Send a message. Resolves once it is stored; the reply follows as changes.
   * @param {object} message An AskRequest's text, source and so on.
   * @param {string} parentId Empty makes it a first message.
   */
  async ask(message, parentId = this.selected?.last.id ?? "") {
    const place = { conversation_id: this.id, parent_node_id: parentId };
    const request = { ...message, ...place, from_start: Boolean(this.id) && !parentId };
    const { run } = await sendOnce("orchestrator", "StartRun", { ...request, clock: clock() });
    if (!this.id && !this.signal.aborted)
      history.replaceState(null, "", `/c/${run.conversation_id}`);
    this.id = run.conversation_id;
    announceChange();
    this.revisited = this.compared = null;
    await this.#resume(run, 0);
  }

  /** @param {string} runId @param {string} inputId @param {Response} response */
  async respond(runId, inputId, response) {
    try {
      const request = { run_id: runId, input_id: inputId, ...response };
      const { run } = await sendOnce("orchestrator", "RespondToRun", request);
      await this.#resume(run, Number(run.last_sequence));
    } catch (error) {
      // It was answered elsewhere: show how.
      if (!hasCode(error, "FAILED_PRECONDITION")) throw error;
      toastError(error);
      await this.catchUp();
    }
  }

  /** Take in what other tabs and clients have added. */
  async catchUp() {
    if (!this.id) return;
    await this.refresh();
    this.changed();
  }

  /** @param {string} runId */
  async stop(runId) {
    await rpc("orchestrator", "CancelRun", { run_id: runId });
  }

  /** @param {{run_id: string, message_node_id: string}} run @param {number} sequence */
  async #resume(run, sequence) {
    this.#follow(run, sequence);
    // The message is stored, so failing to read it back must not look like failing to send it.
    await this.refresh().catch(toastError);
    this.#goToEndOf(run.run_id);
    this.changed();
  }

  /** @param {string} runId */
  #goToEndOf(runId) {
    const last = this.tree.turns.findLast((turn) => turn.last.data.run_id === runId);
    this.selected = last ?? this.selected;
  }

  /** @param {{run_id: string, message_node_id: string}} run @param {number} sequence */
  #follow({ run_id, message_node_id }, sequence) {
    if (this.live.get(run_id)?.ended === false) return;
    const run = new LiveRun(run_id, message_node_id);
    this.live.set(run_id, run);
    this.#watch(run, sequence).catch(toastError);
  }

  /** @param {LiveRun} run @param {number} sequence */
  async #watch(run, sequence) {
    const progressed = () => this.dispatchEvent(new Event("progress"));
    const update = async () => {
      await this.refresh().catch(toastError);
      if (!this.selected || this.selected.last.data.run_id === run.id) this.#goToEndOf(run.id);
    };
    /** @param {boolean} connected */
    const onconnection = (connected) => {
      run.connected = connected;
      progressed();
    };
    try {
      for await (const event of eventsOf(run.id, sequence, this.signal, onconnection)) {
        run.take(event);
        const isAhead = event.progress && !this.tree.nodes.has(run.nodeId);
        if (isAhead || event.data_content?.save_result) {
          await update();
          this.changed();
        }
        progressed();
      }
      run.ended = true;
    } finally {
      await update();
      // If it has been resumed meanwhile, another watcher has taken this one's place.
      if (this.live.get(run.id) === run) this.live.delete(run.id);
      this.changed();
      this.dispatchEvent(new Event("replied"));
    }
  }
}
