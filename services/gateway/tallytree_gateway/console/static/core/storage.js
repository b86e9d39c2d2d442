/** Small values that outlast a reload. With storage off or full they last only until one. */

const PREFIX = "tallytree:";
/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @template T @param {string} key @param {T} fallback @returns {T} */
export function stored(key, fallback) {
  if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key)) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} key @param {unknown} value Null removes it. */
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/** Remove every value whose key begins so. @param {string} beginning */
export function removeStored(beginning) {
  const keys = [...unsaved.keys()];
  try {
    keys.push(...Object.keys(localStorage).map((key) => key.replace(PREFIX, "")));
  } catch {
    // Storage is off, so it holds nothing.
  }
  for (const key of keys) if (key.startsWith(beginning)) store(key, null);
}
