/** A reply on its way: the stages so far, and its text as it is written. */
/** @import { LiveRun } from "./live-run.js" */
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { notice } from "../core/states.js";
import { prose } from "./prose.js";
import { t } from "./words/index.js";

const STAGES_SHOWN = 7;

export function progressView() {
  const done = h("div", "stages-done");
  const title = h("span", { role: "status" });
  const detail = h("small");
  // The spinner stays in place, since a new one would start its turn again.
  const now = h("div", "stage now", h("span", "spinner"), h("div", "", title, detail));
  const rest = h("div", "stack");
  const element = h("article", "reply working", h("div", "stages", done, now), rest);

  /** @param {LiveRun} run */
  function update({ stages, text, connected }) {
    const past = stages.slice(-STAGES_SHOWN, -1);
    fill(done, ...past.map((stage) => h("div", "stage", icon("check"), stage.title)));
    const current = stages.at(-1) ?? { title: t("starting"), detail: "" };
    if (title.textContent !== current.title) title.textContent = current.title;
    detail.textContent = current.detail;
    fill(rest, text && prose(text), !connected && notice(t("reconnecting"), "caution"));
  }

  return { element, update };
}
