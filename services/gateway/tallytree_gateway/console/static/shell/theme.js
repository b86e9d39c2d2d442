import { store, stored } from "../core/storage.js";

/** @typedef {"system" | "light" | "dark"} Theme */

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = () => stored("theme", /** @type {Theme} */ ("system"));

/** @param {Theme} chosen */
export function setTheme(chosen) {
  store("theme", chosen);
  apply();
}

export function followSystemTheme() {
  systemIsDark.addEventListener("change", apply);
}

function apply() {
  const dark = theme() === "system" ? systemIsDark.matches : theme() === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}
