/** What the user has typed or attached but not sent. It outlasts a reload, but not signing out. */
import { removeStored, store, stored } from "./storage.js";

let owner = "";

/** @param {string} user */
export function setDraftOwner(user) {
  owner = user;
}

/** @param {string} key */
const place = (key) => `draft:${owner}:${key}`;

/** @template T @param {string} key @param {T} fallback */
export const draft = (key, fallback) => stored(place(key), fallback);

/** @param {string} key @param {unknown} value Null removes it. */
export const keepDraft = (key, value) => store(place(key), value);

/**
 * Files are too large for localStorage. Where IndexedDB is refused, they are not kept.
 * @param {(files: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>}
 */
function withFiles(act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tallytree");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = act(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => undefined);
}

/** @param {string} key @returns {Promise<File[]>} */
export const draftFiles = async (key) => (await withFiles((all) => all.get(place(key)))) ?? [];

/** @param {string} key @param {File[]} files */
export const keepDraftFiles = (key, files) =>
  withFiles((all) => (files.length ? all.put(files, place(key)) : all.delete(place(key))));

export function discardDrafts() {
  removeStored("draft:");
  return withFiles((all) => all.clear());
}
