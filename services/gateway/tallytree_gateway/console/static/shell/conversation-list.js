/** The user's conversations, newest first, or those that a search finds. */
/** @import { Graph } from "../conversation/turns.js" */
import { changes, manageButton, titleOf } from "../conversation/manage.js";
import { isAbort, messageOf, rpc } from "../core/api.js";
import { button, searchField } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { loadingState } from "../core/states.js";
import { t } from "./words/index.js";

/** @typedef {{graph: Graph, nodeId?: string, excerpt?: string}} Entry */

const PAGE_SIZE = 50;
const DAY_MS = 86_400_000;

/** @param {() => void} ondrawn @param {AbortSignal} signal */
export function conversationList(ondrawn, signal) {
  const list = h("nav", { class: "recent", "aria-label": t("conversations") }, loadingState());
  let query = "";
  let pages = 1;
  const nextLoad = latestOnly(signal);

  async function load() {
    try {
      const { entries, more } = await find(query, pages, nextLoad());
      const empty = !entries.length && h("p", "hint", t(query ? "noMatches" : "noConversations"));
      const rest = more && button(t("showMore"), showMore, { kind: "quiet small" });
      fill(list, ...(query ? entries.map(row) : byAge(entries)), empty, rest);
      ondrawn();
    } catch (error) {
      if (isAbort(error)) return;
      const retry = button(t("reload"), load, { kind: "quiet small", icon: "refresh" });
      fill(list, h("p", "hint", messageOf(error)), retry);
    }
  }

  function showMore() {
    pages += 1;
    load();
  }

  const search = searchField(t("search"), (typed) => {
    [query, pages] = [typed, 1];
    load();
  });
  changes.addEventListener("change", load, { signal });
  load();
  return h("div", "conversations", search, list);
}

/**
 * @param {string} query
 * @param {number} pages
 * @param {AbortSignal} signal
 */
async function find(query, pages, signal) {
  /** @type {Map<string, Entry>} */
  const found = new Map();
  let page_token = "";
  if (query) {
    // The store searches messages only, and a renamed conversation is looked for by its name.
    const { graphs } = await rpc("graphstore", "ListGraphs", { page_size: 1000 }, signal);
    for (const graph of graphs)
      if (graph.title.toLowerCase().includes(query.toLowerCase()))
        found.set(graph.graph_id, { graph });
  }
  for (let page = 0; page < pages && (page_token || !page); page += 1) {
    const paging = { page_size: PAGE_SIZE, page_token };
    const got = query
      ? await rpc("graphstore", "SearchNodes", { query, ...paging }, signal)
      : await rpc("graphstore", "ListGraphs", paging, signal);
    for (const graph of got.graphs ?? []) found.set(graph.graph_id, { graph });
    for (const { graph, node } of got.matches ?? []) {
      if (found.has(graph.graph_id)) continue;
      const excerpt = around(query, String(JSON.parse(node.data_json).text));
      found.set(graph.graph_id, { graph, nodeId: node.node_id, excerpt });
    }
    page_token = got.next_page_token;
  }
  return { entries: [...found.values()], more: Boolean(page_token) };
}

/** @param {string} query @param {string} text */
function around(query, text) {
  const start = text.toLowerCase().indexOf(query.toLowerCase()) - 12;
  return start > 0 ? `…${text.slice(start, start + 120)}` : text.slice(0, 120);
}

/** @param {Entry[]} entries */
function byAge(entries) {
  const midnight = new Date().setHours(0, 0, 0, 0);
  let heading = "";
  return entries.flatMap((entry) => {
    const days = (midnight - Date.parse(entry.graph.update_time)) / DAY_MS;
    const age = t(days <= 0 ? "today" : days <= 1 ? "yesterday" : days <= 7 ? "week" : "earlier");
    const begins = age !== heading;
    heading = age;
    return [begins && h("h2", "", age), row(entry)];
  });
}

/** @param {Entry} entry */
function row({ graph, nodeId, excerpt }) {
  const title = titleOf(graph);
  const href = `/c/${graph.graph_id}${nodeId ? `?node=${nodeId}` : ""}`;
  const link = h(
    "a",
    { class: "side-link", href, title },
    h("span", "clipped", title),
    excerpt && h("small", "clipped", excerpt),
  );
  return h(
    "div",
    "entry",
    link,
    manageButton(() => graph),
  );
}
