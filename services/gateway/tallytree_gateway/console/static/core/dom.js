/** @typedef {Node | string | false | null | undefined} Child Only nodes and strings are kept. */
/**
 * Attributes by name. A function under "onclick" and the like listens. `true` sets an empty
 * attribute and `false` none, except that "aria-" attributes spell both out.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * Make an element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * As `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replace what `host` holds.
 * @param {Element} host
 * @param {...Child} children
 */
export function fill(host, ...children) {
  host.replaceChildren(...children.flatMap((child) => child || []));
}

/** As `fill`, but what stays is not moved, and so keeps its focus. @param {Element} host @param {Element[]} wanted */
export function arrange(host, wanted) {
  const kept = new Set(wanted);
  for (const child of [...host.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, index) => {
    if (host.children[index] !== child) host.insertBefore(child, host.children[index] ?? null);
  });
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes | string} attributes
 * @param {Child[]} children
 */
function furnish(made, attributes, children) {
  const named = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function") made.addEventListener(name.slice(2), value);
    else if (typeof value !== "boolean" || name.startsWith("aria-"))
      made.setAttribute(name, String(value));
    else if (value) made.setAttribute(name, "");
  }
  fill(made, ...children);
  return made;
}

/** 32 hex digits. `crypto.randomUUID` is missing on plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
