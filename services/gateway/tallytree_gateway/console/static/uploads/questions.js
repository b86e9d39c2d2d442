/** What an import may need the user to settle. Each gives options for the upload, or null. */
/** @import { ApiError } from "../core/api.js" */
import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "./words/index.js";

/** @type {Record<string, () => {question: string, choices: Record<string, string>}>} */
export const FORMATS = {
  date_order: () => ({
    question: t("dateOrder"),
    choices: { dmy: t("dmy"), mdy: t("mdy"), ymd: t("ymd") },
  }),
  decimal_separator: () => ({
    question: t("decimalSeparator"),
    choices: { ".": t("point"), ",": t("comma") },
  }),
  encoding: () => ({
    question: t("encoding"),
    choices: { cp1251: t("cyrillic"), gbk: t("chinese"), cp1252: t("western") },
  }),
  delimiter: () => ({
    question: t("delimiter"),
    choices: { ",": t("commas"), ";": t("semicolons"), tab: t("tabs"), "|": t("bars") },
  }),
};

/** @param {string} name @param {ApiError} error One whose metadata names an option. */
export async function askFormat(name, { message, metadata }) {
  const { option = "", choices: open, line, value } = metadata;
  const { question, choices } = FORMATS[option]?.() ?? { question: option, choices: {} };
  const offered = open ? open.split(" ") : Object.keys(choices);
  const where = line
    ? t(value ? "unclearValue" : "unclearLine", { name, line, value: value ?? "" })
    : message;
  const labelled = offered.map((each) => /** @type {const} */ ([each, choices[each] ?? each]));
  const chosen = await choose(question, where, labelled);
  return chosen ? { [option]: chosen } : null;
}

/** @param {string} name The file's. */
export async function askName(name) {
  const chosen = await choose(t("taken"), t("takenText", { name }), [
    ["both", t("keepBoth")],
    ["replace", t("replace")],
  ]);
  if (chosen === "replace") return { replace: "true" };
  return chosen ? { file_name: nextName(name) } : null;
}

/** "sales.csv" gives "sales (2).csv", and that "sales (3).csv". @param {string} name */
function nextName(name) {
  return name.replace(/(?: \((\d+)\))?(\.\w+)$/, (_, n, end) => ` (${Number(n ?? 1) + 1})${end}`);
}

/**
 * Nothing is chosen beforehand, since a default would be a guess.
 * @param {string} title
 * @param {string} text
 * @param {(readonly [value: string, label: string])[]} choices
 */
async function choose(title, text, choices) {
  let chosen = "";
  const radios = choices.map(([value, label]) => {
    const onchange = () => {
      chosen = value;
    };
    const radio = h("input", { type: "radio", name: "choice", required: true, onchange });
    return h("label", "option", radio, h("span", "", label));
  });
  const group = h("div", { class: "options", role: "radiogroup", "aria-label": title }, ...radios);
  const body = [h("p", "muted", text), group];
  return (await openDialog({ title, body, action: t("import") })) ? chosen : "";
}
