/** The user's data sources, and which of them the next message is about. */
/** @import { Conversation } from "../conversation/conversation.js" */
/** @import { Source } from "../uploads/upload.js" */
import { t } from "../conversation/words/index.js";
import { listAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { draft, keepDraft } from "../core/drafts.js";
import { icon } from "../core/icons.js";
import { menuButton } from "../core/menu.js";
import { navigate, setQuery } from "../core/router.js";
import { toastError } from "../core/toast.js";
import { chooseFiles, DATA_FILES, uploadData } from "../uploads/upload.js";

/** Dispatches "change". */
export class Sources extends EventTarget {
  /** @type {Source[]} */
  all = [];

  /** @param {Conversation} conversation */
  constructor(conversation) {
    super();
    this.conversation = conversation;
  }

  /** A choice belongs to the turn that it was made at, and never leaks into another branch. */
  get #key() {
    return `source:${this.conversation.selected?.id ?? "new"}`;
  }

  /** @returns {string | undefined} */
  get #ofBranch() {
    return this.conversation.selected?.last.data.source_id;
  }

  /** Undefined if there is none, or if the branch's own was removed: no other stands in for it. */
  get current() {
    /** @param {string} wanted */
    const find = (wanted) => this.all.find((source) => source.source_id === wanted);
    const chosen = find(draft(this.#key, ""));
    if (chosen || this.#ofBranch) return chosen ?? find(this.#ofBranch ?? "");
    return this.all.find((source) => source.is_default) ?? this.all[0];
  }

  get isNewHere() {
    return Boolean(this.current) && draft(this.#key, this.#ofBranch) !== this.#ofBranch;
  }

  async load() {
    const { signal } = this.conversation;
    // A conversation can still be read while the service that has the sources is down.
    try {
      this.all = await listAll("sqlgen", "ListSources", "sources", {}, signal);
    } catch (error) {
      if (!this.conversation.id) throw error;
      toastError(error);
    }
    const named = new URLSearchParams(location.search).get("source");
    if (!named || signal.aborted) return;
    this.choose(named);
    setQuery({ source: null });
  }

  /** @param {string} id */
  choose(id) {
    keepDraft(this.#key, id);
    this.dispatchEvent(new Event("change"));
  }

  /** Once sent, the choice is the new branch's own. @param {string} turnId */
  forgetChoiceAt(turnId) {
    keepDraft(`source:${turnId}`, null);
  }

  /** Import a file, and ask about it next. @param {File} file */
  async upload(file) {
    const source = await uploadData(file);
    if (!source) return;
    this.all = [...this.all.filter(({ name }) => name !== source.name), source];
    this.choose(source.source_id);
  }

  async chooseFile() {
    for (const file of await chooseFiles(DATA_FILES)) await this.upload(file);
  }
}

/** @param {Sources} sources */
export function sourcePicker(sources) {
  const name = h("span", "clipped");
  const attributes = { type: "button", class: "button quiet small source-picker" };
  const opener = h("button", attributes, icon("database"), name, icon("down"));

  function draw() {
    name.textContent = sources.current?.name ?? t("chooseSource");
    opener.ariaLabel = opener.title = t("source", { name: name.textContent });
  }

  sources.addEventListener("change", draw);
  sources.conversation.addEventListener("change", draw);
  return menuButton(opener, () => [
    ...sources.all.map((source) => ({
      label: source.name,
      icon:
        source.kind === "files"
          ? /** @type {const} */ ("table")
          : /** @type {const} */ ("database"),
      checked: source === sources.current,
      choose: () => sources.choose(source.source_id),
    })),
    ...(sources.all.length ? [null] : []),
    { label: t("upload"), icon: "upload", choose: () => sources.chooseFile() },
    { label: t("connect"), icon: "plus", choose: () => navigate("/sources") },
  ]);
}
