/** What a run has said so far, folded from its events. */

export class LiveRun {
  /** @type {{name: string, title: string, detail: string}[]} */
  stages = [];
  text = "";
  ended = false;
  connected = true;

  /** @param {string} id @param {string} nodeId The newest node that it is known to have. */
  constructor(id, nodeId) {
    this.id = id;
    this.nodeId = nodeId;
  }

  /** Kinds that it does not know are passed over. @param {any} event A RunEvent. */
  take(event) {
    const stage = this.stages.at(-1);
    if (event.context_snapshot) {
      this.nodeId = event.context_snapshot.message_node_id;
      this.stages = [];
      this.text = "";
    } else if (event.progress) {
      const { stage: name, text } = event.progress;
      if (stage && stage.name === name) stage.detail = text === stage.title ? "" : text;
      else this.stages.push({ name, title: text, detail: "" });
    } else if (event.node_started) {
      this.stages.push({ name: "", title: event.node_started.node, detail: "" });
    } else if (event.reasoning_delta && stage) {
      stage.detail = event.reasoning_delta.text.trim();
    } else if (event.content_delta) {
      this.text = (event.content_delta.replace ? "" : this.text) + event.content_delta.text;
    }
  }
}
