/** The images and subtitles that will go with the next message. */
import { t } from "../conversation/words/index.js";
import { iconButton } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { draftFiles, keepDraftFiles } from "../core/drafts.js";
import { icon } from "../core/icons.js";
import { toast } from "../core/toast.js";

export const IMAGES = ".png,.jpg,.jpeg,.gif,.webp";
export const SUBTITLES = ".vtt,.srt,.sbv,.docx";
const MOST_FILES = 8;
const MOST_MIB = 12;

/** @param {() => string} key The draft's. @param {() => void} onchange */
export function attachmentTray(key, onchange) {
  const element = h("ul", { class: "tray", "aria-label": t("attached") });
  /** @type {File[]} */
  let files = [];

  /** @param {File[]} next */
  function set(next) {
    files = next;
    keepDraftFiles(key(), files);
    fill(element, ...files.map(chip));
    onchange();
  }

  /** @param {File} file */
  function chip(file) {
    const remove = () => set(files.filter((other) => other !== file));
    return h(
      "li",
      "",
      file.type.startsWith("image/") ? thumbnail(file) : icon("file"),
      h("span", "clipped", file.name),
      iconButton("close", t("detach", { name: file.name }), remove),
    );
  }

  /** Whether it fits. @param {File} file */
  function add(file) {
    const bytes = files.reduce((sum, { size }) => sum + size, file.size);
    const fits = files.length < MOST_FILES && bytes <= MOST_MIB * 2 ** 20;
    if (fits) set([...files, file]);
    else toast(t("tooMuch", { name: file.name, files: MOST_FILES, size: MOST_MIB }), true);
    return fits;
  }

  draftFiles(key()).then((kept) => kept.length && set([...kept, ...files]));
  return { element, add, set, files: () => files };
}

/** @param {File} file */
function thumbnail(file) {
  const src = URL.createObjectURL(file);
  const release = () => URL.revokeObjectURL(src);
  return h("img", { src, alt: "", onload: release, onerror: release });
}

/** A file as an AskRequest's attachment. @param {File} file */
export function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, content: String(reader.result).split(",").pop() });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
