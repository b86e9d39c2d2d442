// What cards.py sends. Every cell arrives as finished text, and is only ever shown as text.

/**
 * @typedef {object} PageView
 * @property {string} title
 * @property {Words} words
 * @property {Card[]} cards
 */

/** @typedef {{rows: string, showMore: string, notDrawn: string}} Words */

/**
 * @typedef {{id: string, title: string, reading: string, sql: string, notes: string[]} & (
 *   | {kind: "message", message: string}
 *   | {kind: "kpi" | "table", table: Table}
 *   | {kind: "chart", table: Table, panels: Panel[]}
 * )} Card
 */

/**
 * @typedef {object} Table
 * @property {string} count The number of rows, written out.
 * @property {{label: string, numeric: boolean}[]} columns
 * @property {string[][]} rows
 */

/**
 * A Vega-Lite spec. Its parameter `room` is the width that it may use.
 * @typedef {{params: {name: string, value: unknown}[]}} Panel
 */

/** @typedef {{details?: [label: string, text: string][]}} Point */

/**
 * The part of vega-embed that is used.
 * @typedef {(host: HTMLElement, spec: object, options: object) => Promise<{finalize(): void}>} Embed
 */

export {};
