/**
 * `JSON.parse`, except that an integer too long for a double keeps its digits when written again.
 * @param {string} text
 * @returns {any}
 */
export function parseExactly(text) {
  const { rawJSON } = /** @type {{rawJSON?: (text: string) => object}} */ (JSON);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const revive = (_, value, context) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context && rawJSON
      ? rawJSON(context.source)
      : value;
  return JSON.parse(text, revive);
}
