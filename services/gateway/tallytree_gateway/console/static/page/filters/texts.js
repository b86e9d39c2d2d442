/** How filter values read. */
/** @import { DateRange, FilterValue, Value } from "../types.js" */
import { language } from "../../core/i18n.js";
import { t } from "../words/index.js";
import { presetOf } from "./presets.js";

const MOST_NAMED = 2;

/** A value exactly as it is, or null for none. @param {Value | undefined} value */
export function exactText(value) {
  const [cell] = Object.values(value ?? {});
  return cell === undefined ? null : String(cell);
}

/** @param {Value} value */
export function choiceText(value) {
  const text = exactText(value);
  if (text === null) return t("none");
  return text.trim() ? text : t("blank");
}

/** Empty where it restricts nothing. @param {FilterValue | null | undefined} value */
export function valueText(value) {
  const preset = presetOf(value);
  if (preset) return `${t(preset[0])} · ${daysText(preset[1])}`;
  if (value?.date_range) return daysText(value.date_range);
  if (value?.number_range) {
    const [low, high] = [exactText(value.number_range.min), exactText(value.number_range.max)];
    if (low === null) return high === null ? "" : `≤ ${high}`;
    if (high === null) return `≥ ${low}`;
    return low === high ? low : `${low} – ${high}`;
  }
  const choices = value?.select?.values ?? [];
  if (choices.length > MOST_NAMED) return t("selected", { count: choices.length });
  return choices.map(choiceText).join(", ");
}

/** @param {DateRange} days */
function daysText({ start_date, end_date }) {
  // Days belong to no time zone, so they are read and written in the same one.
  const format = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeZone: "UTC" });
  const [first, last] = [Date.parse(start_date ?? ""), Date.parse(end_date ?? "")];
  if (!Number.isNaN(first + last)) return format.formatRange(first, last);
  if (!Number.isNaN(first)) return t("since", { day: format.format(first) });
  return Number.isNaN(last) ? "" : t("until", { day: format.format(last) });
}
