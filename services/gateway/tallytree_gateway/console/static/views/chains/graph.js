/** A chain as a drawing, with each node's state. */
/** @import { IconName } from "../../core/icons.js" */
/** @import { Place } from "./layout.js" */
/** @import { ChainEdge, ChainNode, Graph, Status } from "./types.js" */
import { fill, h, svg } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { layOut, NODE } from "./layout.js";
import { statusMark } from "./status.js";
import { t } from "./words/index.js";

/** @type {Map<string, IconName>} */
const ICONS = new Map([
  ["start", "play"],
  ["end", "stop"],
  ["llm", "spark"],
  ["code", "code"],
  ["page", "chart"],
  ["query", "table"],
  ["recall", "search"],
  ["remember", "memory"],
  ["approval", "shield"],
]);
const ARROW = 6;
const LABEL = { width: 150, height: 20 };
const LABEL_LETTERS = 21;
// Smaller than this, a wide graph could not be read, so it scrolls instead.
const LEAST_SCALE = 0.75;

/** @typedef {(id: string) => {status: Status, iteration: number} | undefined} StateOf */

/** @param {Graph} graph @param {(node: ChainNode) => unknown} onchoose */
export function drawGraph(graph, onchoose) {
  const { placed, routes, width, height } = layOut(graph);
  const edges = routes.map((route) => ({ ...route, element: drawEdge(route) }));
  const nodes = placed.map(({ node, place }) => drawNode(node, place, onchoose));
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, role: "group", "aria-label": t("graph") },
    ...edges.map(({ element }) => element),
    ...routes.map(drawCondition),
    ...nodes.map(({ element }) => element),
  );
  drawing.style.minWidth = `${width * LEAST_SCALE}px`;

  /** @param {StateOf} stateOf */
  function showStates(stateOf) {
    for (const { id, show } of nodes) show(stateOf(id));
    // No event says whether a condition held, so a conditional edge is lit only if it alone leads on.
    for (const { edge, element } of edges) {
      const [from, to] = [stateOf(edge.from_node)?.status, stateOf(edge.to_node)?.status];
      const alone = graph.edges.filter((other) => other.to_node === edge.to_node).length === 1;
      const taken = from === "succeeded" && to && to !== "skipped" && (alone || !edge.condition);
      element.classList.toggle("taken", Boolean(taken));
    }
  }
  return { element: h("div", "surface chain-graph", drawing), showStates };
}

/** @param {ChainNode} node @param {Place} place @param {(node: ChainNode) => unknown} onchoose */
function drawNode(node, { x, y }, onchoose) {
  const traits = [node.type, node.loops && t("loops"), node.is_async && t("async")];
  const kind = h("small", "clipped");
  const mark = h("span", "chain-node-state");
  const title = [
    node.id,
    node.description,
    node.condition && t("onlyIf", { when: node.condition }),
  ];
  const face = h(
    "button",
    {
      type: "button",
      class: node.condition ? "chain-node conditional" : "chain-node",
      title: title.filter(Boolean).join("\n"),
      "data-node": node.id,
      onclick: () => onchoose(node),
    },
    icon(ICONS.get(node.type) ?? "chain"),
    h("span", "chain-node-text", h("b", "clipped", node.id), kind),
    mark,
  );
  /** @param {ReturnType<StateOf>} state */
  function show(state) {
    const count = state && state.iteration > 1 && `×${state.iteration}`;
    fill(kind, (count ? [node.type, count] : traits).filter(Boolean).join(" · "));
    if (face.dataset.status === (state?.status ?? "")) return;
    face.dataset.status = state?.status ?? "";
    fill(mark, state && statusMark(state.status));
  }
  show(undefined);
  return {
    id: node.id,
    show,
    element: svg("foreignObject", { x: x - NODE.width / 2, y, ...NODE }, face),
  };
}

/** @typedef {{edge: ChainEdge, from: Place, lanes: Place[], to: Place}} Route */

/** @param {Route} route */
function drawEdge({ edge, from, lanes, to }) {
  let [x, y] = [from.x, from.y + NODE.height];
  let d = `M${x} ${y}`;
  for (const next of [...lanes, to]) {
    const top = next === to ? next.y - ARROW : next.y;
    const bend = Math.max(20, Math.abs(top - y) / 2);
    d += `C${x} ${y + bend} ${next.x} ${top - bend} ${next.x} ${top}`;
    [x, y] = [next.x, next.y + NODE.height];
    if (next !== to) d += `V${y}`;
  }
  const line = svg("path", { d, class: edge.condition ? "line conditional" : "line" });
  const head = svg("path", { d: `M${to.x} ${to.y}l-4.5 -${ARROW + 1}h9z`, class: "head" });
  return svg("g", to.layer > from.layer ? "chain-edge" : "chain-edge backward", line, head);
}

/** @param {Route} route */
function drawCondition({ edge: { condition }, from, lanes, to }) {
  if (!condition) return null;
  const next = lanes[0] ?? to;
  const x = from.x + (next.x - from.x) * 0.8 - LABEL.width / 2;
  const y = (from.y + NODE.height + next.y - LABEL.height) / 2 - 2;
  // Sibling conditions tend to begin alike, and differ at the end.
  const short =
    condition.length > LABEL_LETTERS ? `…${condition.slice(1 - LABEL_LETTERS)}` : condition;
  const text = h("code", { class: "chain-condition clipped", title: condition }, short);
  return svg("foreignObject", { x, y, ...LABEL }, text);
}
