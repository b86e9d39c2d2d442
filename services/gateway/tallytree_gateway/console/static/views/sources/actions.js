/** Adding, refreshing and removing sources. */
/** @import { MenuItem } from "../../core/menu.js" */
/** @import { Source } from "../../uploads/upload.js" */
import { isAbort, rpc, stream } from "../../core/api.js";
import { field } from "../../core/controls.js";
import { confirmLoss, openDialog } from "../../core/dialog.js";
import { fill, h } from "../../core/dom.js";
import { icon } from "../../core/icons.js";
import { navigate } from "../../core/router.js";
import { toast, toastError } from "../../core/toast.js";
import { importAgain } from "../../uploads/again.js";
import { uploadData } from "../../uploads/upload.js";
import { t } from "./words/index.js";

/** @param {{source_id: string}} source */
export const addressOf = ({ source_id }) => `/sources?source=${source_id}`;

/** @param {Source} source @param {string} kind */
export function askLink({ source_id }, kind) {
  return h("a", { class: `button ${kind}`, href: `/?source=${source_id}` }, icon("chat"), t("ask"));
}

/** Opens the last file that became a source. @param {File[]} files @param {AbortSignal} signal */
export async function upload(files, signal) {
  /** @type {{source_id: string} | null} */
  let added = null;
  for (const file of files) added = (await uploadData(file)) ?? added;
  if (added && !signal.aborted) navigate(addressOf(added));
}

/** Closing the dialog stops the import. @param {AbortSignal} signal */
export async function connect(signal) {
  const plain = { class: "input", autocomplete: "off", spellcheck: "false" };
  const placeholder = "postgresql://user:password@host/database";
  const location = h("input", { ...plain, required: true, placeholder });
  const name = h("input", plain);
  const progress = h("div", { class: "import-progress", hidden: true });
  const closed = new AbortController();

  async function submit() {
    const source = { location: location.value.trim(), name: name.value.trim() };
    const current = AbortSignal.any([signal, closed.signal]);
    /** @param {string} text @param {number} [value] */
    const report = (text, value) =>
      fill(progress, h("progress", { value, "aria-label": text }), h("span", "clipped", text));
    report(t("connecting"));
    progress.hidden = false;
    try {
      for await (const update of stream("sqlgen", "ImportSource", { source }, current)) {
        if (update.source) return navigate(addressOf(update.source));
        report(update.progress.file, update.progress.fraction);
      }
    } catch (error) {
      if (!isAbort(error)) throw error;
    } finally {
      progress.hidden = true;
    }
  }
  const fields = [field(t("location"), location, t("locationHint")), field(t("name"), name)];
  await openDialog({ title: t("connect"), body: [...fields, progress], action: t("add"), submit });
  closed.abort();
}

/**
 * @param {Source} source
 * @param {{refreshed: () => unknown, removed: () => unknown}} after
 * @param {AbortSignal} signal
 */
export function sourceMenu({ source_id: source, name, kind, shared, uploaded }, after, signal) {
  async function refresh() {
    toast(t("refreshing", { name }));
    try {
      for await (const update of stream("sqlgen", "RefreshSource", { source }, signal))
        if (update.source) toast(t("refreshed", { name }));
      after.refreshed();
    } catch (error) {
      toastError(error);
    }
  }
  async function remove() {
    const removed = await confirmLoss({
      title: t("removeNamed", { name }),
      text: t(uploaded ? "removeUploadWhy" : "removeWhy"),
      action: t("remove"),
      submit: () => rpc("sqlgen", "RemoveSource", { source }),
    });
    if (removed) after.removed();
  }
  /** @type {MenuItem[]} */
  const items = [{ label: t("refresh"), icon: "refresh", choose: refresh }];
  async function importAs() {
    if (await importAgain({ source_id: source, name }, signal)) after.refreshed();
  }
  if (kind === "files" && !shared)
    items.push({ label: t("importAgain"), icon: "refresh", choose: importAs });
  if (!shared) items.push({ label: t("remove"), icon: "trash", danger: true, choose: remove });
  return items;
}
