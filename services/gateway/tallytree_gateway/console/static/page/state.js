/** What the viewer has set on a page, how it changes, and where it outlasts a reload. */
/** @import { FilterValue, PageState, Pick } from "./types.js" */
import { setQuery } from "../core/router.js";

/** @type {PageState} */
export const AS_SAVED = { values: {}, picks: [] };

/** @param {PageState} state */
export const isAsSaved = ({ values, picks }) => !Object.keys(values).length && !picks.length;

/**
 * A value in the bar takes the place of a click on the same filter.
 * @param {PageState} state
 * @param {string} id
 * @param {FilterValue | null} value Null goes back to what was saved.
 * @returns {PageState}
 */
export function withValue({ values, picks }, id, value) {
  const others = Object.entries(values).filter(([key]) => key !== id);
  return {
    values: Object.fromEntries(value ? [...others, [id, value]] : others),
    picks: picks.filter((pick) => !Object.hasOwn(pick.values, id)),
  };
}

/**
 * A chart has one clicked mark, and so has a filter.
 * @param {PageState} state
 * @param {Pick} pick
 * @returns {PageState}
 */
export function withPick(state, pick) {
  const ids = Object.keys(pick.values);
  const { values, picks } = withoutPick(state, pick.component);
  const kept = picks.filter((other) => !ids.some((id) => Object.hasOwn(other.values, id)));
  return { values, picks: [...kept, pick] };
}

/** @param {PageState} state @param {string} component @returns {PageState} */
export function withoutPick({ values, picks }, component) {
  return { values, picks: picks.filter((pick) => pick.component !== component) };
}

/** @param {string} pageId @param {PageState} state */
export function addressOf(pageId, state) {
  const query = isAsSaved(state) ? "" : `?${new URLSearchParams({ filters: textOf(state) })}`;
  return `/pages/${encodeURIComponent(pageId)}${query}`;
}

/** @typedef {{load(): PageState, save(state: PageState): void}} Keeper */

/** @type {Keeper} */
export const inAddress = {
  load: () => stateOf(new URLSearchParams(location.search).get("filters")),
  save: (state) => setQuery({ filters: textOf(state) }),
};

/**
 * For this tab only: a page that is opened next week should not come up filtered.
 * @param {string} key
 * @returns {Keeper}
 */
export function inTab(key) {
  const name = `tallytree:filters:${key}`;
  return {
    load() {
      try {
        return stateOf(sessionStorage.getItem(name));
      } catch {
        return AS_SAVED;
      }
    },
    save(state) {
      try {
        sessionStorage.setItem(name, textOf(state));
      } catch {
        // With storage off, the filters last until a reload.
      }
    },
  };
}

/** @param {PageState} state */
const textOf = (state) => (isAsSaved(state) ? "" : JSON.stringify(state));

/**
 * Throws for a link that was cut short, which must not pass for the whole page. The server judges
 * the values themselves.
 * @param {string | null} text
 * @returns {PageState}
 */
function stateOf(text) {
  if (!text) return AS_SAVED;
  const { values, picks } = JSON.parse(text);
  if (!values || !Array.isArray(picks)) throw new SyntaxError(text);
  return { values, picks };
}
