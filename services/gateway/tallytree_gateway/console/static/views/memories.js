/** What Tallytree remembers about the user. */
/** @import { MenuItem } from "../core/menu.js" */
/** @import { Memory } from "./memories/dialogs.js" */
import { listAll, rpc } from "../core/api.js";
import { button, iconButton, searchField } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { setQuery } from "../core/router.js";
import { emptyState } from "../core/states.js";
import { useStyles } from "../core/stylesheet.js";
import { addFact, edit, forget, forgetAll, showHistory } from "./memories/dialogs.js";
import { t } from "./memories/words/index.js";
import { item, itemList, moreButton, region, STYLES, tabs, viewHead, when } from "./parts/frame.js";

const KINDS = /** @type {const} */ (["fact", "example", "turn"]);
const MARKS = /** @type {const} */ ({ fact: "memory", example: "check", turn: "chat" });
const MOST_MATCHES = 50;

/** @param {HTMLElement} host @param {Record<string, string>} _params @param {AbortSignal} signal */
export async function mount(host, _params, signal) {
  await useStyles(STYLES);
  const asked = new URLSearchParams(location.search).get("kind");
  let kind = KINDS.find((one) => one === asked) ?? "fact";
  let query = "";

  const list = region(async (current) => {
    const memories = await find(`MEMORY_KIND_${kind.toUpperCase()}`, query, current);
    if (memories.length) return itemList(memories, drawMemory);
    if (query) return emptyState("search", t("noMatch"), t("noMatchWhy"));
    return emptyState(MARKS[kind], t(`${kind}None`), t(`${kind}NoneWhy`));
  }, signal);

  /** @param {Promise<boolean>} changed */
  const reloadIf = async (changed) => (await changed) && list.reload();

  /** @param {Memory} memory */
  function drawMemory(memory) {
    const { text, source_graph_id: graph, source_node_id: node } = memory;
    /** @type {(MenuItem | null)[]} */
    const actions = [
      { label: t("history"), icon: "clock", choose: () => showHistory(memory, signal) },
      { label: t("forget"), icon: "trash", danger: true, choose: () => reloadIf(forget(memory)) },
    ];
    const href = `/c/${graph}${node && `?node=${node}`}`;
    return item({
      mark: MARKS[kind],
      title: text,
      facts: [when(memory.time || memory.create_time), graph && h("a", { href }, t("saidHere"))],
      end: [
        iconButton("edit", t("edit"), () => reloadIf(edit(memory))),
        moreButton(text.slice(0, 60), actions),
      ],
    });
  }

  const kinds = tabs(
    KINDS.map((one) => [one, t(one)]),
    kind,
    (chosen) => {
      kind = chosen;
      setQuery({ kind: kind === "fact" ? "" : kind });
      list.reload();
    },
  );
  const search = searchField(t("search"), (text) => {
    query = text;
    list.reload();
  });
  const add = button(t("add"), () => reloadIf(addFact()), { icon: "plus", kind: "primary" });
  const more = moreButton(
    t("title"),
    [{ label: t("forgetAll"), icon: "trash", danger: true, choose: () => reloadIf(forgetAll()) }],
    "",
  );
  const head = viewHead(t("title"), t("summary"), add, more);
  fill(host, h("div", "view", head, h("div", "view-tools", kinds, search), list.element));
}

/**
 * The closest first or, without a query, the newest.
 * @param {string} kind
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {Promise<Memory[]>}
 */
async function find(kind, query, signal) {
  if (!query)
    return (await listAll("memory", "ListMemories", "memories", { kind }, signal)).reverse();
  /** @type {{matches: {memory: Memory}[]}} */
  const found = await rpc("memory", "SearchMemories", { kind, query, top_k: MOST_MATCHES }, signal);
  return found.matches.map((match) => match.memory);
}
