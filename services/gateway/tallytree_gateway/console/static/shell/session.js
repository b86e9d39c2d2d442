import { post, request } from "../core/api.js";
import { discardDrafts, setDraftOwner } from "../core/drafts.js";

/**
 * @typedef {object} Session
 * @property {string[]} sign_in The ways to sign in: "key" and "oidc". None when sign-in is off.
 * @property {boolean} signed_in
 * @property {string | null} user
 */

/** @param {AbortSignal} signal @returns {Promise<Session>} */
export async function loadSession(signal) {
  const session = await (await request("/api/session", { signal })).json();
  setDraftOwner(session.user ?? "");
  return session;
}

/** @param {string} key */
export const signIn = (key) => post("/api/session", { key });

export async function signOut() {
  await request("/api/session", { method: "DELETE" });
  await discardDrafts();
  history.replaceState(null, "", "/");
}
