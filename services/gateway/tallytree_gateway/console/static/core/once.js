/** Writes that happen once, even if their answer is lost and the user sends the same again. */
/** @import { Service } from "./api.js" */
import { rpc } from "./api.js";
import { newId } from "./dom.js";

let unconfirmed = { body: "", key: "" };

/**
 * Call `send` with a key, which stays the same for the same `write` until it has succeeded.
 * @template Result
 * @param {unknown} write
 * @param {(key: string) => Promise<Result>} send
 */
export async function once(write, send) {
  const body = JSON.stringify(write);
  if (body !== unconfirmed.body) unconfirmed = { body, key: newId() };
  const result = await send(unconfirmed.key);
  if (body === unconfirmed.body) unconfirmed = { body: "", key: "" };
  return result;
}

/**
 * As `rpc`.
 * @param {Service} service
 * @param {string} method
 * @param {object} message
 * @param {AbortSignal} [signal]
 */
export function sendOnce(service, method, message, signal) {
  return once([method, message], (key) => rpc(service, method, message, signal, key));
}
