// The messages of orchestrator.proto that these modules read.

/** @typedef {{id: string, type: string, description: string, condition: string, is_async: boolean, loops: boolean, line: number}} ChainNode */
/** @typedef {{from_node: string, to_node: string, condition: string}} ChainEdge */
/** @typedef {{name: string, type: string, description: string, required: boolean, default_text: string, options: string[]}} ChainInput */
/** @typedef {{nodes: ChainNode[], edges: ChainEdge[], inputs: ChainInput[]}} Graph */
/** @typedef {{name: string, revision: number, description: string, text: string, graph: Graph, create_time: string}} Chain */

/**
 * @typedef {{
 *   node: string, iteration: number, attempt: number, status: string, output_json: string,
 *   problem?: {message: string}, start_time?: string, end_time?: string
 * }} Step
 */

/** @typedef {import("../../inputs/card.js").PendingInput & {node: string}} Pending */

/**
 * @typedef {{
 *   reply: string, outputs_json: string, conversation_id: string, pending_inputs: Pending[],
 *   results: any[], problem?: {reason: string, message: string}
 * }} Answer
 */

/** @typedef {"running" | "waiting" | "succeeded" | "failed" | "skipped" | "cancelled"} Status */

export {};
