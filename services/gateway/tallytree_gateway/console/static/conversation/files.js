/** The files that a node holds. */
import { request } from "../core/api.js";
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { t } from "./words/index.js";

/** @param {string} id */
const addressOf = (id) => `/api/attachments/${encodeURIComponent(id)}`;

/** @param {string[] | undefined} ids @param {string} description */
export function storedFiles(ids, description) {
  if (!ids?.length) return null;
  return h("div", "files", ...ids.map((id) => storedFile(addressOf(id), description)));
}

/** A node gives only ids, so a file is a picture unless it fails to draw. @param {string} src @param {string} alt */
function storedFile(src, alt) {
  const link = () =>
    h("a", { class: "button small", href: src, download: true }, icon("download"), t("download"));
  const enlarge = () => {
    const body = [h("img", { class: "enlarged", src, alt }), h("div", "", link())];
    openDialog({ title: t("picture"), body, wide: true });
  };
  const image = h("img", { src, alt });
  const picture = h("button", { type: "button", class: "picture", onclick: enlarge }, image);
  image.onerror = () => picture.replaceWith(link());
  return picture;
}

/** Fetch a stored file, to send it again. @param {string} id */
export async function fetchFile(id) {
  const response = await request(addressOf(id));
  const disposition = response.headers.get("content-disposition") ?? "";
  const name = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1] ?? id;
  return new File([await response.blob()], decodeURIComponent(name));
}
