/** Usual ranges of days. They mean what the same words mean in a question. */
/** @import { FilterValue } from "../types.js" */

/** @param {Date} today In the viewer's own time zone. */
export function presets(today) {
  const [year, month, day] = [today.getFullYear(), today.getMonth(), today.getDate()];
  /** @type {(month: number, day: number) => string} */
  const on = (m, d) => new Date(Date.UTC(year, m, d)).toISOString().slice(0, 10);
  /** @param {number} count */
  const lastDays = (count) => ({
    start_date: on(month, day - count + 1),
    end_date: on(month, day),
  });
  /** @type {(first: number, count: number) => {start_date: string, end_date: string}} */
  const months = (first, count) => ({ start_date: on(first, 1), end_date: on(first + count, 0) });
  const quarter = month - (month % 3);
  return /** @type {const} */ ([
    ["today", lastDays(1)],
    ["last7", lastDays(7)],
    ["last30", lastDays(30)],
    ["last90", lastDays(90)],
    ["thisMonth", months(month, 1)],
    ["lastMonth", months(month - 1, 1)],
    ["thisQuarter", months(quarter, 3)],
    ["lastQuarter", months(quarter - 3, 3)],
    ["thisYear", months(0, 12)],
    ["lastYear", months(-12, 12)],
  ]);
}

/** The name and today's days of the preset that a value names. @param {FilterValue | null} [value] */
export const presetOf = (value) => presets(new Date()).find(([name]) => name === value?.preset);

/** A value as the server takes it. @param {FilterValue} value @returns {FilterValue} */
export function resolved(value) {
  const preset = presetOf(value);
  return preset ? { date_range: preset[1] } : value;
}
