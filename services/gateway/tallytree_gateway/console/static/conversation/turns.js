/** A conversation's nodes, grouped into turns: a message with all that came of it. */
import { parseExactly } from "../core/json.js";

/** @typedef {{graph_id: string, alias: string, title: string, current_node_id: string, update_time: string}} Graph */
/** @typedef {{node_id: string, parent_node_id: string, type: string, data_json: string, create_time: string}} StoredNode */

/**
 * @typedef {object} TreeNode
 * @property {string} id
 * @property {string} type
 * @property {string} text
 * @property {Record<string, any>} data docs/conversations.md lists each type's fields.
 * @property {TreeNode | null} parent
 * @property {Turn} turn
 */

/**
 * @typedef {object} Turn
 * @property {string} id Its first node's.
 * @property {TreeNode} first
 * @property {TreeNode} last
 * @property {Turn | null} parent
 * @property {Turn[]} children Oldest first.
 * @property {number} age Larger is newer.
 */

/** @param {{type: string}} node */
export const isMessage = ({ type }) => type === "user" || type === "command";

export class Tree {
  /** @type {Map<string, TreeNode>} */
  nodes = new Map();
  /** @type {Turn[]} Oldest first. */
  turns = [];
  /** @type {Turn[]} */
  roots = [];
  /** The token of the last page that was read. Nodes are only added, so what is new starts there. */
  lastPage = "";

  /** Nodes never change, so those that it holds are passed over. @param {StoredNode[]} stored */
  add(stored) {
    for (const { node_id: id, parent_node_id, type, data_json } of stored) {
      if (this.nodes.has(id)) continue;
      const data = parseExactly(data_json || "{}");
      const parent = this.nodes.get(parent_node_id) ?? null;
      const text = typeof data.text === "string" ? data.text : "";
      const node = /** @type {TreeNode} */ ({ id, type, text, data, parent });
      const continues = parent && parent.turn.last === parent && !isMessage(node);
      node.turn = continues ? parent.turn : this.#begin(node);
      node.turn.last = node;
      this.nodes.set(id, node);
    }
  }

  /** @param {TreeNode} first */
  #begin(first) {
    const parent = first.parent?.turn ?? null;
    /** @type {Turn} */
    const turn = { id: first.id, first, last: first, parent, children: [], age: this.turns.length };
    this.siblings(turn).push(turn);
    this.turns.push(turn);
    return turn;
  }

  /** The turn itself is among them. @param {Turn} turn */
  siblings(turn) {
    return turn.parent?.children ?? this.roots;
  }

  /** @param {string | null | undefined} nodeId */
  turnOf(nodeId) {
    return this.nodes.get(nodeId ?? "")?.turn ?? null;
  }
}

/** The nodes from the root to the end of a turn. @param {Turn | null} turn */
export function branchTo(turn) {
  const nodes = [];
  for (let node = turn?.last ?? null; node; node = node.parent) nodes.push(node);
  return nodes.reverse();
}

/** The newest turn at or below this one. @param {Turn} turn */
export function newestUnder(turn) {
  const below = [turn];
  for (const each of below) below.push(...each.children);
  return below.reduce((newest, each) => (each.age > newest.age ? each : newest));
}

/** The page that a turn made, or else the one that it left on show. @param {Turn | null} turn @returns {string} */
export const pageOf = (turn) => turn?.last.data.page_id ?? turn?.last.data.last_page_id ?? "";

/** A message as people read it: an option's number stands for its words. @param {TreeNode} node @returns {string} */
export function wordsOf({ text, parent }) {
  const options = parent?.type === "question" ? parent.data.options : null;
  return (/^\d+$/.test(text) && options?.[Number(text) - 1]) || text;
}
