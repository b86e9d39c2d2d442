/** The chains, one of them with its runs, or the editor (`?edit`). */
/** @import { Chain } from "./chains/types.js" */
import { listAll, rpc } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { emptyState } from "../core/states.js";
import { useStyles } from "../core/stylesheet.js";
import { addressOf, chainMenu } from "./chains/actions.js";
import { chainDetail } from "./chains/detail.js";
import { chainEditor } from "./chains/editor.js";
import { t } from "./chains/words/index.js";
import { EDITOR_STYLES } from "./parts/editor.js";
import {
  backLink,
  item,
  itemList,
  moreButton,
  region,
  STYLES,
  viewHead,
  when,
} from "./parts/frame.js";

const OWN_STYLES = ["/static/views/chains/chains.css", "/static/views/chains/graph.css"];

/** @param {HTMLElement} host @param {Record<string, string>} params @param {AbortSignal} signal */
export async function mount(host, { name }, signal) {
  await useStyles(STYLES, EDITOR_STYLES, ...OWN_STYLES);
  const editing = new URLSearchParams(location.search).has("edit");
  if (!name && !editing) return fill(host, h("div", "view", ...chainList(signal)));
  const content = region(async (current) => {
    if (!name) return chainEditor(null, current);
    const { chain } = await rpc("orchestrator", "GetChain", { name }, current);
    return editing ? chainEditor(chain, current) : chainDetail(chain, current);
  }, signal);
  fill(host, h("div", "view chain-view", backLink("/chains", t("title")), content.element));
}

/** @param {AbortSignal} signal */
function chainList(signal) {
  const creator = () =>
    h("a", { class: "button primary", href: "/chains?edit" }, icon("plus"), t("create"));
  const list = region(async (current) => {
    const chains = await listAll("orchestrator", "ListChains", "chains", {}, current);
    if (chains.length) return itemList(chains, drawChain);
    return emptyState("chain", t("none"), t("noneWhy"), creator());
  }, signal);

  /** @param {Chain} chain @returns {HTMLElement} */
  function drawChain({ name, description, revision, create_time }) {
    return item({
      mark: "chain",
      title: name,
      href: addressOf(name),
      facts: [description, t("revision", { revision }), when(create_time)],
      end: [moreButton(name, chainMenu(name, list.reload))],
    });
  }
  return [viewHead(t("title"), t("summary"), creator()), list.element];
}
