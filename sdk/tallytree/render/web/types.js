// What cards.py sends. Every cell arrives as finished text, and is only ever shown as text.

/**
 * @typedef {object} PageView
 * @property {string} title
 * @property {string} caution That parts of the page are left out, or empty.
 * @property {{label: string, text: string}[]} filters Those that have a value.
 * @property {boolean} tuckReadings
 * @property {Words} words
 * @property {Card[]} cards
 */

/** @typedef {Record<"rows" | "reading" | "readingInShort" | "showMore" | "copy" | "copied" | "notDrawn", string>} Words */

/**
 * @typedef {{
 *   id: string, title: string, reading: string, sql: string, notes: string[], row: number,
 *   restricted: boolean
 * } & (
 *   | {kind: "message", message: string}
 *   | {kind: "kpi", table: Table, figures: Figure[]}
 *   | {kind: "table", table: Table}
 *   | {kind: "chart", table: Table, panels: Panel[]}
 * )} Card
 */

/**
 * @typedef {object} Figure
 * @property {string} label Empty where it would repeat the card's title.
 * @property {string} text
 * @property {string} change Such as "+4.2%". Empty where there is none to show.
 * @property {string} comparison What the change is against, or why there is none.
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

/**
 * One mark's data. `row` is the one row of the result that it stands for, if there is one.
 * @typedef {{details?: [label: string, text: string][], row?: number | null}} Point
 */

/**
 * The part of vega-embed that is used.
 * @typedef {(host: HTMLElement, spec: object, options: object) => Promise<{finalize(): void}>} Embed
 */

export {};
