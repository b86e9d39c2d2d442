/** The saved pages: the user's own, and those shared with them. */
/** @import { MenuItem } from "../core/menu.js" */
/** @import { Sharing } from "../page/types.js" */
import { listAll, rpc } from "../core/api.js";
import { searchField } from "../core/controls.js";
import { confirmLoss } from "../core/dialog.js";
import { fill, h } from "../core/dom.js";
import { emptyState } from "../core/states.js";
import { useStyles } from "../core/stylesheet.js";
import { toast } from "../core/toast.js";
import { PAGE_STYLES } from "../page/pane.js";
import { sharePage } from "../page/sharing.js";
import { item, itemList, moreButton, region, STYLES, viewHead, when } from "./parts/frame.js";
import { t } from "./parts/words/index.js";

/**
 * @typedef {{
 *   page_id: string, title: string, source_id: string, page_json: string, create_time: string,
 *   owner: string, owned: boolean, sharing?: Sharing
 * }} Page
 */

/** @param {HTMLElement} host @param {Record<string, string>} _params @param {AbortSignal} signal */
export async function mount(host, _params, signal) {
  await useStyles(STYLES, ...PAGE_STYLES);
  /** @type {Page[] | undefined} */
  let pages;
  /** @type {Map<string, string>} */
  let sourceNames = new Map();
  let query = "";
  const search = searchField(t("searchPages"), (text) => {
    query = text.toLowerCase();
    list.reload();
  });

  const list = region(async (current) => {
    if (!pages) {
      const [found, sources] = await Promise.all([
        listAll("sqlgen", "ListPages", "pages", { include_shared: true }, current),
        listAll("sqlgen", "ListSources", "sources", {}, current),
      ]);
      pages = found;
      sourceNames = new Map(sources.map((source) => [source.source_id, source.name]));
    }
    search.hidden = !pages.length;
    const start = h("a", { class: "button primary", href: "/" }, t("askQuestion"));
    if (!pages.length) return emptyState("page", t("noPages"), t("noPagesWhy"), start);
    const matches = pages.filter((page) => page.title.toLowerCase().includes(query));
    if (!matches.length) return emptyState("search", t("noMatch"), t("noMatchWhy"));
    return itemList(matches, drawPage);
  }, signal);

  /** @param {Page} page */
  function drawPage(page) {
    const { title, owned, sharing = { everyone: false, users: [] } } = page;
    const href = `/pages/${page.page_id}`;
    /** @type {{type: string}[]} */
    const parts = page.page_json ? JSON.parse(page.page_json).components : [];
    async function share() {
      page.sharing = await sharePage(page.page_id, { owned, sharing }, href);
      if (page.sharing !== sharing) list.reload();
    }
    /** @type {MenuItem[]} */
    const actions = [{ label: t("share"), icon: "link", choose: share }];
    if (owned)
      actions.push({ label: t("delete"), icon: "trash", danger: true, choose: () => remove(page) });
    const isShared = sharing.everyone || sharing.users.length > 0;
    return item({
      mark: parts.length !== 1 ? "page" : parts[0]?.type === "table" ? "table" : "chart",
      title: title || t("untitled"),
      href,
      facts: [
        !owned && t("sharedBy", { owner: page.owner }),
        sourceNames.get(page.source_id),
        parts.length > 1 && t("parts", { count: parts.length }),
        when(page.create_time),
      ],
      end: [isShared && h("span", "badge accent", t("shared")), moreButton(title, actions)],
    });
  }

  /** @param {Page} page */
  async function remove(page) {
    const deleted = await confirmLoss({
      title: t("deleteNamed", { name: page.title }),
      text: t("deletePageWhy"),
      action: t("delete"),
      submit: () => rpc("sqlgen", "DeletePage", { page_id: page.page_id }),
    });
    if (!deleted) return;
    pages = pages?.filter((other) => other !== page);
    toast(t("pageDeleted"));
    list.reload();
  }

  fill(host, h("div", "view", viewHead(t("pages"), t("pagesWhy"), search), list.element));
}
