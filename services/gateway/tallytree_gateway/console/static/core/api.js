/** The gateway's mirror of the gRPC API: proto3 JSON with snake_case names. */
import { t } from "./words/index.js";

/** @typedef {"orchestrator" | "graphstore" | "memory" | "sqlgen"} Service */

export class ApiError extends Error {
  /** @param {{code: string, reason: string, message: string, metadata?: Record<string, string>}} problem */
  constructor({ code, reason, message, metadata = {} }) {
    super(message);
    /** A gRPC status name, such as "NOT_FOUND". */
    this.code = code;
    this.reason = reason;
    this.metadata = metadata;
  }
}

/** Dispatches "signed-out" when the server no longer knows who is asking. */
export const connection = new EventTarget();

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error @param {string} code */
export const hasCode = (error, code) => error instanceof ApiError && error.code === code;

/** @param {unknown} error @param {string} reason */
export const hasReason = (error, reason) => error instanceof ApiError && error.reason === reason;

/** @param {unknown} error @returns {never} */
function disconnected(error) {
  if (isAbort(error)) throw error;
  throw new ApiError({ code: "UNAVAILABLE", reason: "OFFLINE", message: t("offline") });
}

/**
 * `fetch`, which throws an ApiError unless the answer is a success.
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function request(path, init) {
  const response = await fetch(path, init).catch(disconnected);
  if (response.ok) return response;
  if (response.status === 401 && path !== "/api/session")
    connection.dispatchEvent(new Event("signed-out"));
  const body = await response.json().catch(() => null);
  // A proxy in front of the gateway answers in a shape of its own.
  const code = [502, 503, 504].includes(response.status) ? "UNAVAILABLE" : "UNKNOWN";
  const message = t("httpStatus", { status: String(response.status) });
  throw new ApiError(body?.error?.message ? body.error : { code, reason: "HTTP_ERROR", message });
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @param {string} [key] A write that is sent again with the same key happens once.
 */
export function post(path, body, signal, key) {
  const headers = { "content-type": "application/json", ...(key && { "idempotency-key": key }) };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * Call a unary RPC.
 * @param {Service} service
 * @param {string} method
 * @param {object} [message]
 * @param {AbortSignal} [signal]
 * @param {string} [key] As for `post`.
 * @returns {Promise<any>}
 */
export async function rpc(service, method, message = {}, signal, key) {
  const response = await post(`/api/rpc/${service}/${method}`, message, signal, key);
  return response.json().catch(disconnected);
}

/**
 * Every item in `key`, from all pages of a list.
 * @param {Service} service
 * @param {string} method
 * @param {string} key
 * @param {object} [message]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any[]>}
 */
export async function listAll(service, method, key, message = {}, signal) {
  const items = [];
  let page_token = "";
  do {
    const page = await rpc(service, method, { page_size: 1000, ...message, page_token }, signal);
    items.push(...page[key]);
    page_token = page.next_page_token;
  } while (page_token);
  return items;
}

/**
 * The messages of a streaming RPC, as they arrive.
 * @param {Service} service
 * @param {string} method
 * @param {object} message
 * @param {AbortSignal} [signal]
 * @param {string} [key] As for `post`.
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(service, method, message, signal, key) {
  const response = await post(`/api/rpc/${service}/${method}`, message, signal, key);
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(disconnected);
      if (done) return;
      const frames = (unread + value).split(/\r?\n\r?\n/);
      unread = frames.pop() ?? "";
      for (const frame of frames) {
        const lines = frame.split(/\r?\n/);
        const data = lines.filter((line) => line.startsWith("data:")).map((line) => line.slice(5));
        if (!data.length) continue;
        const parsed = JSON.parse(data.join("\n"));
        if (lines.some((line) => /^event: ?error$/.test(line))) throw new ApiError(parsed.error);
        yield parsed;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Relative dates, such as "yesterday", are the user's and not the server's. */
export const clock = () => ({ time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
