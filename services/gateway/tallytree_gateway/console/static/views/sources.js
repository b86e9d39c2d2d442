/** The data sources or, at `?source=ID`, one of them. */
/** @import { Source } from "../uploads/upload.js" */
import { listAll } from "../core/api.js";
import { button } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { emptyState } from "../core/states.js";
import { useStyles } from "../core/stylesheet.js";
import { acceptDrops } from "../uploads/drop.js";
import { chooseFiles, DATA_FILES } from "../uploads/upload.js";
import { EDITOR_STYLES } from "./parts/editor.js";
import { item, itemList, moreButton, region, STYLES, viewHead } from "./parts/frame.js";
import { addressOf, askLink, connect, sourceMenu, upload } from "./sources/actions.js";
import { sourceDetail } from "./sources/detail.js";
import { badgesOf, factsOf } from "./sources/facts.js";
import { t } from "./sources/words/index.js";

/** @param {HTMLElement} host @param {Record<string, string>} _params @param {AbortSignal} signal */
export async function mount(host, _params, signal) {
  await useStyles(STYLES, EDITOR_STYLES, "/static/views/sources/sources.css");
  const id = new URLSearchParams(location.search).get("source");
  fill(host, h("div", "view", ...(id ? sourceDetail(id, signal) : sourceList(signal))));
  acceptDrops(host, (files) => upload(files, signal), signal);
}

/** @param {AbortSignal} signal */
function sourceList(signal) {
  const choose = async () => upload(await chooseFiles(DATA_FILES), signal);
  const adders = () => [
    button(t("connect"), () => connect(signal), { icon: "database" }),
    button(t("upload"), choose, { icon: "upload", kind: "primary" }),
  ];
  const list = region(async (current) => {
    const sources = await listAll("sqlgen", "ListSources", "sources", {}, current);
    if (sources.length) return itemList(sources, drawSource);
    return emptyState("database", t("none"), t("noneWhy"), ...adders());
  }, signal);

  /** @param {Source} source @returns {HTMLElement} */
  function drawSource(source) {
    const menu = sourceMenu(source, { refreshed: list.reload, removed: list.reload }, signal);
    return item({
      mark: source.kind === "files" ? "file" : "database",
      title: source.name,
      href: addressOf(source),
      facts: factsOf(source),
      end: [...badgesOf(source), askLink(source, "small roomy"), moreButton(source.name, menu)],
    });
  }
  return [viewHead(t("title"), t("summary"), ...adders()), list.element];
}
