/** @type {Map<string, Promise<unknown>>} */
const loaded = new Map();

/**
 * Add stylesheets to the document, once each. Resolves when they apply, so nothing is seen bare.
 * @param {...string} addresses
 */
export function useStyles(...addresses) {
  return Promise.all(addresses.map((href) => loaded.get(href) ?? load(href)));
}

/** @param {string} href */
function load(href) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  const done = new Promise((resolve) => {
    link.onload = link.onerror = resolve;
  });
  document.head.append(link);
  loaded.set(href, done);
  return done;
}
