/** Places a chain's nodes in layers from top to bottom, with room for edges that skip a layer. */
/** @import { ChainEdge, ChainNode, Graph } from "./types.js" */

export const NODE = { width: 176, height: 52 };
const GAP = { across: 24, down: 46 };
const LANE_WIDTH = 40;
const MARGIN = 8;

/** @typedef {{width: number, layer: number, x: number, y: number, above: Place[]}} Place `x` is its middle. */

/** A graph with mistakes is placed too, as far as it can be. @param {Graph} graph */
export function layOut(graph) {
  const nodes = [...new Map(graph.nodes.map((node) => [node.id, node])).values()];
  const layerOf = layerNumbers(nodes, graph.edges);
  /** @type {Place[][]} */
  const layers = [];
  /** @param {number} layer @param {number} width */
  function addPlace(layer, width) {
    /** @type {Place} */
    const place = { width, layer, x: 0, y: MARGIN + layer * (NODE.height + GAP.down), above: [] };
    layers[layer] = [...(layers[layer] ?? []), place];
    return place;
  }
  const placed = nodes.map((node) => ({
    node,
    place: addPlace(layerOf.get(node.id) ?? 0, NODE.width),
  }));
  const placeOf = new Map(placed.map(({ node, place }) => [node.id, place]));
  const routes = graph.edges.flatMap((edge) => {
    const [from, to] = [placeOf.get(edge.from_node), placeOf.get(edge.to_node)];
    if (!from || !to) return [];
    const lanes = Array.from({ length: to.layer - from.layer - 1 }, (_, index) =>
      addPlace(from.layer + index + 1, LANE_WIDTH),
    );
    const way = [from, ...lanes, to];
    if (to.layer > from.layer)
      for (const [index, place] of way.slice(1).entries()) place.above.push(way[index] ?? from);
    return [{ edge, from, lanes, to }];
  });

  layers.forEach(spread);
  const all = layers.flat();
  const left = Math.min(0, ...all.map(({ x, width }) => x - width / 2)) - MARGIN;
  for (const place of all) place.x -= left;
  const width = Math.max(0, ...all.map(({ x, width }) => x + width / 2)) + MARGIN;
  const height = Math.max(0, ...all.map(({ y }) => y)) + NODE.height + MARGIN;
  return { placed, routes, width, height };
}

/** Each place goes under those that lead to it, as near as its neighbours allow. @param {Place[]} layer */
function spread(layer) {
  /** @param {Place} place */
  const wish = ({ above }) => above.reduce((sum, { x }) => sum + x / above.length, 0);
  let edge = -Infinity;
  for (const place of layer.sort((one, other) => wish(one) - wish(other))) {
    place.x = Math.max(wish(place), edge + GAP.across + place.width / 2);
    edge = place.x + place.width / 2;
  }
  const drift = layer.reduce((sum, place) => sum + (place.x - wish(place)) / layer.length, 0);
  for (const place of layer) place.x -= drift;
}

/** The longest way to each node. @param {ChainNode[]} nodes @param {ChainEdge[]} edges */
function layerNumbers(nodes, edges) {
  /** @type {Map<string, number>} */
  const layers = new Map();
  const ids = new Set(nodes.map((node) => node.id));
  /** @param {string} id @returns {number} */
  function layerOf(id) {
    const known = layers.get(id);
    if (known !== undefined) return known;
    // An edge that closes a cycle finds this, and does not count.
    layers.set(id, -1);
    const before = edges.filter((edge) => edge.to_node === id && ids.has(edge.from_node));
    const layer = Math.max(-1, ...before.map((edge) => layerOf(edge.from_node))) + 1;
    layers.set(id, layer);
    return layer;
  }
  for (const node of nodes.toReversed()) layerOf(node.id);
  return layers;
}
