/** Importing a data file, and asking the user whatever the import leaves open. */
import { ApiError, hasReason, request } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { toast, toastError } from "../core/toast.js";
import { askFormat, askName } from "./questions.js";
import { t } from "./words/index.js";

/**
 * @typedef {object} Source
 * @property {string} source_id
 * @property {string} name
 * @property {string} kind
 * @property {string} location
 * @property {boolean} shared
 * @property {boolean} is_default
 * @property {boolean} uploaded
 * @property {string} size_bytes
 * @property {string[]} notes
 */

export const DATA_FILES = ".csv,.tsv,.tab,.txt,.xlsx,.xlsm,.xls,.ods,.jsonl,.ndjson,.parquet";

/** @param {string} endings With commas between. @param {File} file */
export const isOneOf = (endings, file) =>
  endings.split(",").some((ending) => file.name.toLowerCase().endsWith(ending));

/** @param {string} accept @returns {Promise<File[]>} */
export function chooseFiles(accept) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", accept, multiple: true });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/**
 * Once it is in, the window gets an "imported" event.
 * @param {File} file
 * @returns {Promise<Source | null>} Null if it failed, which has been shown, or the user gave up.
 */
export async function uploadData(file) {
  const options = { file_name: file.name };
  for (;;) {
    try {
      const source = await send(file, options);
      toast(t("imported", { name: source.name }));
      dispatchEvent(new Event("imported"));
      return source;
    } catch (error) {
      const answer = await settle(error, options.file_name);
      if (!answer) return null;
      Object.assign(options, answer);
    }
  }
}

/** @param {File} file @param {Record<string, string>} options @returns {Promise<Source>} */
async function send(file, options) {
  const sending = new AbortController();
  const busy = h("p", { class: "importing", role: "status" }, h("span", "spinner"), t("reading"));
  const title = t("importing", { name: file.name });
  const shown = openDialog({ title, body: [busy], dismiss: t("cancel") });
  shown.then(() => sending.abort());
  try {
    const headers = { "content-type": "application/octet-stream" };
    const init = { method: "POST", headers, body: file, signal: sending.signal };
    return await (await request(`/api/uploads?${new URLSearchParams(options)}`, init)).json();
  } finally {
    busy.closest("dialog")?.close();
  }
}

/** The options to try again with, if there are any. @param {unknown} error @param {string} name */
async function settle(error, name) {
  if (hasReason(error, "SOURCE_NAME_TAKEN")) return askName(name);
  if (error instanceof ApiError && error.metadata.option) return askFormat(name, error);
  toastError(error);
  return null;
}
