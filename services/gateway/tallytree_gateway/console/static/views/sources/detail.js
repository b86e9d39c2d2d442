/** One source: what its import decided, its tables and its semantic layer. */
/** @import { Source } from "../../uploads/upload.js" */
import { rpc } from "../../core/api.js";
import { searchField } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { navigate, setQuery } from "../../core/router.js";
import { notice } from "../../core/states.js";
import { backLink, moreButton, region, tabs, viewHead } from "../parts/frame.js";
import { askLink, sourceMenu } from "./actions.js";
import { catalog } from "./catalog.js";
import { badgesOf, factsOf } from "./facts.js";
import { layerEditor } from "./layer.js";
import { t } from "./words/index.js";

const TABS = /** @type {const} */ (["tables", "layer"]);

/** @param {string} id @param {AbortSignal} signal */
export function sourceDetail(id, signal) {
  const detail = region(async (current) => {
    /** @type {{source: Source}} */
    const { source } = await rpc("sqlgen", "GetSource", { source: id }, current);
    const after = { refreshed: () => void detail.reload(), removed: () => navigate("/sources") };
    const more = moreButton(source.name, sourceMenu(source, after, signal), "");
    const facts = factsOf(source).join(" · ");
    const notes = source.notes.length > 0 && notice(source.notes.join("\n"), "accent");
    const head = viewHead(
      [source.name, ...badgesOf(source)],
      facts,
      askLink(source, "primary"),
      more,
    );
    return h("div", "source", head, notes, ...contents(source, current));
  }, signal);
  return [backLink("/sources", t("title")), detail.element];
}

/** @param {Source} source @param {AbortSignal} signal */
function contents({ source_id, shared }, signal) {
  const asked = new URLSearchParams(location.search).get("tab");
  const body = h("div");
  const search = searchField(t("searchTables"), (text) => {
    query = text;
    show("tables");
  });
  let query = "";

  /** @param {(typeof TABS)[number]} tab */
  function show(tab) {
    setQuery({ tab: tab === "tables" ? "" : tab });
    search.hidden = tab !== "tables";
    fill(
      body,
      tab === "tables" ? catalog(source_id, query, signal) : layerEditor(source_id, shared, signal),
    );
  }
  const first = TABS.find((tab) => tab === asked) ?? "tables";
  show(first);
  const choices = tabs(
    TABS.map((tab) => [tab, t(tab)]),
    first,
    show,
  );
  return [h("div", "view-tools", choices, search), body];
}
