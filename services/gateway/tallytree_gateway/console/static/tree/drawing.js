/** The tree as SVG: left to right, or top to bottom on a narrow screen. */
/** @import { Conversation } from "../conversation/conversation.js" */
/** @import { Turn } from "../conversation/turns.js" */
/** @import { Place } from "./layout.js" */
import { branchTo, wordsOf } from "../conversation/turns.js";
import { t } from "../conversation/words/index.js";
import { h, svg } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { across, layOut } from "./layout.js";

const WIDTH = 166;
const HEIGHT = 32;
const ALONG = 28;
const BETWEEN = 10;
const MARGIN = 4;

/** @param {Conversation} conversation @param {boolean} upright */
export function drawTree(conversation, upright) {
  const { tree, selected, compared } = conversation;
  const places = layOut(tree.roots);
  const onBranch = new Set(branchTo(selected).map((node) => node.turn));

  /** @param {Place} place */
  const corner = ({ depth, lane }) => ({
    x: MARGIN + (upright ? lane * (WIDTH + BETWEEN) : depth * (WIDTH + ALONG)),
    y: MARGIN + (upright ? depth * (HEIGHT + ALONG) : lane * (HEIGHT + BETWEEN)),
  });

  /** @param {Place} place */
  function edge(place) {
    const parent = place.turn.parent && places.get(place.turn.parent);
    if (!parent) return null;
    const [a, b] = [corner(parent), corner(place)];
    const [dx, dy] = upright ? [WIDTH / 2, 0] : [0, HEIGHT / 2];
    const [x1, y1] = upright ? [a.x + dx, a.y + HEIGHT] : [a.x + WIDTH, a.y + dy];
    const [x2, y2] = [b.x + dx, b.y + dy];
    const bend = upright ? `${x1} ${y2} ${x2} ${y1}` : `${x2} ${y1} ${x1} ${y2}`;
    const kind = onBranch.has(place.turn) ? "edge on-branch" : "edge";
    return svg("path", { class: kind, d: `M${x1} ${y1}C${bend} ${x2} ${y2}` });
  }

  /** @param {Place} place */
  function node(place) {
    const { turn, depth } = place;
    const siblings = tree.siblings(turn);
    const words = wordsOf(turn.first).slice(0, 200) || turn.first.type;
    const [state, mark] = stateOf(turn, conversation);
    const kinds = [
      "turn",
      state,
      onBranch.has(turn) && "on-branch",
      turn === compared && "compared",
    ];
    /** @param {MouseEvent | KeyboardEvent} event */
    const choose = (event) =>
      event.shiftKey ? conversation.compare(turn) : conversation.select(turn);
    const attributes = {
      class: kinds.filter(Boolean).join(" "),
      role: "treeitem",
      tabindex: turn === selected ? 0 : -1,
      "data-id": turn.id,
      "aria-label": words,
      "aria-description": t(state),
      "aria-selected": turn === selected,
      "aria-level": depth + 1,
      "aria-posinset": siblings.indexOf(turn) + 1,
      "aria-setsize": siblings.length,
      onclick: choose,
      /** @param {KeyboardEvent} event */
      onkeydown(event) {
        const move = moves(place)[event.key];
        if (event.key === "Enter" || event.key === " ") choose(event);
        else if (move) focusTurn(drawing, move()?.id);
        else return;
        event.preventDefault();
      },
    };
    const box = { ...corner(place), width: WIDTH, height: HEIGHT };
    const label = h("div", "turn-label", mark, h("span", "clipped", words));
    const parts = [svg("rect", { ...box, rx: 8 }), svg("foreignObject", box, label)];
    return svg("g", attributes, svg("title", {}, words), ...parts);
  }

  /** @param {Place} place @returns {Record<string, () => Turn | null | undefined>} */
  const moves = (place) => ({
    [upright ? "ArrowUp" : "ArrowLeft"]: () => place.turn.parent,
    [upright ? "ArrowDown" : "ArrowRight"]: () => place.turn.children[0],
    [upright ? "ArrowLeft" : "ArrowUp"]: () => across(places, place, -1),
    [upright ? "ArrowRight" : "ArrowDown"]: () => across(places, place, 1),
    Home: () => tree.roots[0],
    End: () => tree.turns.at(-1),
  });

  const all = [...places.values()];
  const corners = all.map(corner);
  const size = {
    width: corners.reduce((most, { x }) => Math.max(most, x), 0) + WIDTH + MARGIN,
    height: corners.reduce((most, { y }) => Math.max(most, y), 0) + HEIGHT + MARGIN,
  };
  const edges = svg("g", { "aria-hidden": true }, ...all.map(edge));
  const drawing = svg(
    "svg",
    { ...size, role: "tree", "aria-label": t("tree") },
    edges,
    ...all.map(node),
  );
  return drawing;
}

/** @param {Element} within @param {string | null | undefined} id */
export function focusTurn(within, id) {
  const target = within.querySelector(`[data-id="${id}"]`);
  if (target instanceof SVGElement) target.focus();
}

/** @param {Turn} turn @param {Conversation} conversation */
function stateOf({ last: { type, data }, children }, { live, pending }) {
  if (pending.has(data.input_id)) return /** @type {const} */ (["waiting", icon("question")]);
  if (data.page_id) return /** @type {const} */ (["hasPage", icon("chart")]);
  if (live.has(data.run_id) && !children.length)
    return /** @type {const} */ (["running", h("span", "spinner")]);
  if (data.status === "cancelled") return /** @type {const} */ (["stopped", icon("stop")]);
  if (type === "error") return /** @type {const} */ (["failed", icon("alert")]);
  return /** @type {const} */ (["hasReply", icon(type === "question" ? "question" : "chat")]);
}
