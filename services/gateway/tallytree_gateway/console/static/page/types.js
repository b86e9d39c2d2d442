// What page_views.py sends, and what page_state.py takes.
/** @import { Card, PageView } from "/render/types.js" */

/**
 * A cell in proto3 JSON: one key that names its type, or none for null. Integers and decimals are
 * text, so nothing is rounded.
 * @typedef {Record<string, string | number | boolean>} Value
 */

/** @typedef {{start_date?: string, end_date?: string}} DateRange */

/**
 * @typedef {object} FilterValue
 * @property {DateRange} [date_range]
 * @property {{values: Value[]}} [select]
 * @property {{min?: Value, max?: Value}} [number_range]
 * @property {string} [preset] Such as "lastMonth". It is sent as the days that it means today.
 * @property {object} [unrestricted] Lifts the condition that the page was saved with.
 */

/** @typedef {Record<string, FilterValue>} Values By filter id. */
/** @typedef {{component: string, values: Values}} Pick A clicked mark. */
/** @typedef {{values: Values, picks: Pick[]}} PageState */

/**
 * @typedef {object} Control
 * @property {string} id
 * @property {"date_range" | "select" | "number_range"} type
 * @property {string} label
 * @property {boolean} hidden It is only for clicks.
 * @property {FilterValue | null} saved
 */

/**
 * `picks` has what a click on each row's mark would filter by.
 * @typedef {Card & {picks?: Values[], rewritten?: boolean}} LiveCard
 */

/** @typedef {{everyone: boolean, users: string[]}} Sharing */

/**
 * @typedef {Omit<PageView, "cards"> & {
 *   cards: LiveCard[], controls: Control[], omitted: number,
 *   owner: string, owned: boolean, sharing: Sharing
 * }} LiveView
 */

export {};
