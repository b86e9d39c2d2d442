/** Addresses: which one is open, and moving between them without loading the document again. */

/**
 * The values of a pattern's ":name" parts, or null if the path does not fit it.
 * @param {string} pattern Such as "/pages/:id".
 * @param {string} path
 */
export function match(pattern, path) {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`).exec(path);
  if (!found) return null;
  const parts = Object.entries(found.groups ?? {});
  try {
    return Object.fromEntries(parts.map(([name, part]) => [name, decodeURIComponent(part)]));
  } catch {
    return null;
  }
}

/** Open another view. @param {string} address */
export function navigate(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Note a view's state in its address, without mounting it again. An empty value is removed.
 * @param {Record<string, string | null | undefined>} values
 */
export function setQuery(values) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

/**
 * Call `show` at each change of address, and take over plain clicks on links that it can show.
 * @param {(path: string) => boolean} knows
 * @param {() => void} show
 * @param {AbortSignal} signal
 */
export function route(knows, show, signal) {
  /** @param {MouseEvent} event */
  function follow(event) {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
    if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (link.target || link.hasAttribute("download") || link.origin !== location.origin) return;
    if (!knows(link.pathname)) return;
    event.preventDefault();
    navigate(link.href, { replace: link.href === location.href });
  }
  addEventListener("popstate", show, { signal });
  addEventListener("click", follow, { signal });
}
