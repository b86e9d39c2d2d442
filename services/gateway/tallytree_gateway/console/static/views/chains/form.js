/** Asks for a chain's inputs, and starts it. */
/** @import { Chain, ChainInput } from "./types.js" */
import { clock, listAll, messageOf, stream } from "../../core/api.js";
import { button, field } from "../../core/controls.js";
import { fill, h } from "../../core/dom.js";
import { once } from "../../core/once.js";
import { errorNotice, notice } from "../../core/states.js";
import { t } from "./words/index.js";

/** @param {Chain} chain @param {(runId: string) => unknown} onstart @param {AbortSignal} signal */
export function runForm({ name, revision, graph }, onstart, signal) {
  const controls = graph.inputs.map((input) => ({ input, control: controlFor(input) }));
  const fields = controls.map(({ input, control }) =>
    field(input.name, control, input.description),
  );
  const source = h("select", "input", h("option", { value: "" }, t("defaultSource")));
  if (graph.nodes.some(({ type }) => type === "page" || type === "query")) {
    fields.push(field(t("source"), source));
    offerSources(source, signal).catch((error) =>
      fill(problem, notice(messageOf(error), "caution")),
    );
  }
  const problem = h("div");
  const start = button(t("run"), null, { icon: "play", kind: "primary" });

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const given = controls.filter(({ input, control }) => control.value || input.type === "string");
    const inputs = Object.fromEntries(
      given.map(({ input, control }) => [input.name, control.value]),
    );
    const asked = { name, revision, inputs, source: source.value, clock: clock() };
    start.disabled = true;
    fill(problem);
    try {
      // The run outlives this stream. It is then followed as it would be after a reload.
      await once(asked, async (key) => {
        for await (const { run_id } of stream("orchestrator", "RunChain", asked, signal, key))
          return onstart(run_id);
      });
    } catch (error) {
      fill(problem, errorNotice(error));
    } finally {
      start.disabled = false;
    }
  }
  const inputs = fields.length
    ? h("div", "chain-inputs", ...fields)
    : h("p", "muted", t("noInputs"));
  return h("form", { class: "surface chain-form", onsubmit }, inputs, start, problem);
}

/** @param {ChainInput} input */
function controlFor({ type, required, default_text: value, options }) {
  const choices = options.length || type !== "boolean" ? options : ["true", "false"];
  if (choices.length) {
    const all = choices.includes(value) ? choices : ["", ...choices];
    const entries = all.map((one) => h("option", { value: one, selected: one === value }, one));
    return h("select", { class: "input", required }, ...entries);
  }
  if (type === "json") return h("textarea", { class: "input code", rows: 3, required }, value);
  const inputmode = type === "integer" || type === "number" ? "decimal" : null;
  const kind = type === "date" ? "date" : "text";
  return h("input", { class: "input", type: kind, inputmode, required, value });
}

/** @param {HTMLSelectElement} select @param {AbortSignal} signal */
async function offerSources(select, signal) {
  const sources = await listAll("sqlgen", "ListSources", "sources", {}, signal);
  const options = sources.map(({ source_id, name }) => h("option", { value: source_id }, name));
  const usual = options[sources.findIndex((source) => source.is_default)] ?? options[0];
  if (!usual) return;
  fill(select, ...options);
  usual.selected = true;
}
