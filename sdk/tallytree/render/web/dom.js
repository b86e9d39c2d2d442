/**
 * Make an element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * A closed disclosure, whose content is made when it is first opened.
 * @param {string} summary
 * @param {() => Node} makeContent
 */
export function disclosure(summary, makeContent) {
  const details = element("details", "", element("summary", "", summary));
  details.addEventListener("toggle", () => details.append(makeContent()), { once: true });
  return details;
}
