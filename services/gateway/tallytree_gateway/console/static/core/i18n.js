import { store, stored } from "./storage.js";

export const LANGUAGES = { en: "English", zh: "中文", ru: "Русский" };

/** @typedef {keyof typeof LANGUAGES} Language */
/** @typedef {string | Partial<Record<Intl.LDMLPluralRule, string>>} Phrase */

/** @returns {Language} The user's choice, else the browser's. */
export function language() {
  const wanted = [stored("language", ""), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return /** @type {Language} */ (wanted.find((code) => code && code in LANGUAGES) ?? "en");
}

/** @param {Language} code */
export function setLanguage(code) {
  store("language", code);
  dispatchEvent(new Event("languagechange"));
}

/**
 * Make an area's `t(key, values)`. A phrase names its values in braces, and one with plural forms
 * is chosen by `count`.
 * @template {string} Key
 * @param {{en: Record<Key, Phrase>} & Record<Language, Record<NoInfer<Key>, Phrase>>} catalogs
 * @returns {(key: Key, values?: Record<string, string | number>) => string}
 */
export function translator(catalogs) {
  return (key, values = {}) => {
    const code = language();
    /** @type {Phrase} */
    const phrase = catalogs[code][key];
    const text =
      typeof phrase === "string"
        ? phrase
        : (phrase[new Intl.PluralRules(code).select(Number(values.count))] ?? phrase.other ?? "");
    return text.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(code) ?? "");
  };
}

/** @type {[Intl.RelativeTimeFormatUnit, number, number][]} Its seconds, and how many fit the next. */
const UNITS = [
  ["minute", 60, 60],
  ["hour", 3600, 24],
  ["day", 86400, 7],
];

/** "5 minutes ago", or the date once that is over a week back. @param {string} time ISO 8601. */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const relative = new Intl.RelativeTimeFormat(language(), { numeric: "auto" });
  if (seconds < 60) return relative.format(0, "second");
  for (const [unit, length, limit] of UNITS)
    if (seconds < length * limit) return relative.format(-Math.floor(seconds / length), unit);
  return new Date(time).toLocaleDateString(language(), { dateStyle: "medium" });
}
