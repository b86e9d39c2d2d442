/** The slash commands that fit what has been typed. */
import { t } from "../conversation/words/index.js";
import { listAll } from "../core/api.js";
import { isEnter } from "../core/controls.js";
import { fill, h, newId } from "../core/dom.js";
import { language } from "../core/i18n.js";

/** @typedef {{name: string, help: string, takes_meeting_token: boolean}} Command */

/**
 * @param {HTMLTextAreaElement} input
 * @param {(text: string) => void} write Puts text in the input.
 * @param {() => void} onloaded
 * @param {AbortSignal} signal
 */
export function commandHints(input, write, onloaded, signal) {
  const id = newId();
  const element = h("ul", { id, class: "hints", role: "listbox", "aria-label": t("commands") });
  /** @type {Command[]} */
  let commands = [];
  /** @type {Command[]} */
  let fitting = [];
  let active = 0;
  let asked = false;

  async function load() {
    asked = true;
    try {
      const wanted = { language: language() };
      commands = await listAll("orchestrator", "ListCommands", "commands", wanted, signal);
      onloaded();
    } catch {
      // Commands work without their hints. The next key tries again.
      asked = false;
    }
  }

  function update() {
    if (!asked && input.value.startsWith("/")) load();
    const typed = /^\/(\w*)$/.exec(input.value)?.[1]?.toLowerCase();
    show(typed === undefined ? [] : commands.filter(({ name }) => name.startsWith(typed)), 0);
  }

  /** @param {Command[]} shown @param {number} index */
  function show(shown, index) {
    [fitting, active] = [shown, index];
    fill(element, ...shown.map(option));
    element.hidden = !shown.length;
    if (shown.length) input.setAttribute("aria-activedescendant", `${id}-${index}`);
    else input.removeAttribute("aria-activedescendant");
    element.children[index]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Command} command @param {number} index */
  function option({ name, help }, index) {
    const [, usage = `/${name}`, does = help] = /^(\/.*?)(?:: |：| — )(.*)$/s.exec(help) ?? [];
    const attributes = {
      id: `${id}-${index}`,
      role: "option",
      "aria-selected": index === active,
      /** @param {MouseEvent} event */
      onmousedown: (event) => event.preventDefault(),
      onclick: () => write(`/${name} `),
    };
    return h("li", attributes, h("b", "", usage), h("span", "", does));
  }

  /** Whether the key was meant for the hints. @param {KeyboardEvent} event */
  function takeKey(event) {
    const chosen = fitting[active];
    if (!chosen || event.isComposing) return false;
    const step = { ArrowDown: 1, ArrowUp: fitting.length - 1 }[event.key];
    const completes = isEnter(event) && input.value !== `/${chosen.name}`;
    if (step !== undefined) show(fitting, (active + step) % fitting.length);
    else if (event.key === "Escape") show([], 0);
    else if (completes || (event.key === "Tab" && !event.shiftKey)) write(`/${chosen.name} `);
    else return false;
    return true;
  }

  /** The command that the text begins with. */
  const command = () => commands.find(({ name }) => input.value.startsWith(`/${name} `));

  input.setAttribute("aria-controls", id);
  input.ariaAutoComplete = "list";
  input.addEventListener("blur", () => show([], 0));
  return { element, update, takeKey, command };
}
