/** What is said about a source wherever it is named. */
/** @import { Source } from "../../uploads/upload.js" */
import { h } from "../../core/dom.js";
import { language } from "../../core/i18n.js";
import { t } from "./words/index.js";

/** @type {Record<string, string>} */
const ENGINES = {
  sqlite: "SQLite",
  duckdb: "DuckDB",
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  trino: "Trino",
};

/** @param {Source} source */
export function factsOf({ kind, uploaded, location, size_bytes }) {
  if (uploaded) return [t("uploaded"), location.replace(/^upload:/, ""), size(Number(size_bytes))];
  const what = kind === "files" ? t("files") : (ENGINES[kind] ?? kind);
  return location === `shared:${kind}` ? [what] : [what, location.replace(/^shared:/, "")];
}

/** @param {Source} source */
export function badgesOf({ is_default, shared }) {
  return [
    is_default && h("span", "badge accent", t("default")),
    shared && h("span", "badge roomy", t("shared")),
  ];
}

/** @param {number} bytes */
function size(bytes) {
  const [unit, amount] =
    bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  return amount.toLocaleString(language(), { style: "unit", unit, maximumSignificantDigits: 3 });
}
