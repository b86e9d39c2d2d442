/** @import { Figure } from "./types.js" */
import { element } from "./dom.js";

/** @param {Figure[]} figures */
export function drawFigures(figures) {
  return element("dl", "figures", ...figures.map(drawFigure));
}

/** @param {Figure} figure */
function drawFigure({ label, text, change, comparison }) {
  const name = element("dt", "", label);
  name.hidden = !label;
  const value = element("dd", "value", text);
  value.style.setProperty("--length", String(text.length));
  const figure = element("div", "", name, value);
  if (comparison) {
    const lead = change ? [element("span", "change", change), " "] : [];
    figure.append(element("dd", "comparison", ...lead, comparison));
  }
  return figure;
}
