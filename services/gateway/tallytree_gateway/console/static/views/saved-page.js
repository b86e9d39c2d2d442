/** A saved page at its own address, which also holds its filters. */
import { mountPage } from "../page/pane.js";

/** @param {HTMLElement} host @param {Record<string, string>} params @param {AbortSignal} signal */
export function mount(host, { id = "" }, signal) {
  return mountPage(host, { pageId: id, inUrl: true }, signal);
}
