/** @import { Language } from "../core/i18n.js" */
import { iconButton } from "../core/controls.js";
import { LANGUAGES, language, setLanguage } from "../core/i18n.js";
import { menuButton } from "../core/menu.js";
import { setTheme, theme } from "./theme.js";
import { t } from "./words/index.js";

const THEMES = /** @type {const} */ ([
  ["system", "screen"],
  ["light", "sun"],
  ["dark", "moon"],
]);

export function preferenceButtons() {
  const themes = () =>
    THEMES.map(([name, icon]) => ({
      label: t(name),
      icon,
      checked: theme() === name,
      choose: () => setTheme(name),
    }));
  const languages = () =>
    Object.entries(LANGUAGES).map(([code, label]) => ({
      label,
      checked: language() === code,
      choose: () => setLanguage(/** @type {Language} */ (code)),
    }));
  return [
    menuButton(iconButton("sun", t("theme")), themes),
    menuButton(iconButton("globe", t("language")), languages),
  ];
}
