/** Where a message is written and sent. */
/** @import { Conversation } from "../conversation/conversation.js" */
/** @import { TreeNode } from "../conversation/turns.js" */
/** @import { Sources } from "./sources.js" */
import { fetchFile } from "../conversation/files.js";
import { t } from "../conversation/words/index.js";
import { iconButton, isEnter } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { draft, keepDraft, keepDraftFiles } from "../core/drafts.js";
import { setQuery } from "../core/router.js";
import { errorNotice } from "../core/states.js";
import { toast, toastError } from "../core/toast.js";
import { chooseFiles, DATA_FILES, isOneOf } from "../uploads/upload.js";
import { attachmentTray, encode, IMAGES, SUBTITLES } from "./attachments.js";
import { branchNotice } from "./branch-notice.js";
import { commandHints } from "./hints.js";
import { sourcePicker } from "./sources.js";

/** @param {Conversation} conversation @param {Sources} sources */
export function composer(conversation, sources) {
  const key = () => conversation.id || "new";
  const input = h("textarea", { rows: 1, "aria-label": t("message"), oninput, onkeydown, onpaste });
  const hints = commandHints(input, write, oninput, conversation.signal);
  const tray = attachmentTray(key, draw);
  const tokenWords = { placeholder: t("meetingToken"), "aria-label": t("meetingToken") };
  const token = h("input", {
    class: "input",
    type: "password",
    autocomplete: "off",
    ...tokenWords,
  });
  const review = h("input", {
    type: "checkbox",
    role: "switch",
    checked: draft("review", false),
  });
  review.onchange = () => keepDraft("review", review.checked);
  const send = iconButton("send", t("send"), submit, "primary");
  const stop = iconButton("stop", t("stop"), stopRun, "stop");
  const problem = h("div", "problem");
  let sending = false;

  function draw() {
    const running = Boolean(conversation.running);
    send.disabled = sending || !input.value.trim();
    [send.hidden, stop.hidden] = [running, !running];
    token.hidden = !hints.command()?.takes_meeting_token || tray.files().length > 0;
    input.placeholder = t(conversation.selected ? "followUp" : "describe");
    input.style.height = "auto";
    // It measures zero while it is out of sight.
    if (input.value && input.scrollHeight) input.style.height = `${input.scrollHeight}px`;
  }

  function oninput() {
    keepDraft(key(), input.value || null);
    fill(problem);
    hints.update();
    draw();
  }

  /** @param {string} text */
  function write(text) {
    input.value = text;
    oninput();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (hints.takeKey(event)) event.preventDefault();
    else if (isEnter(event)) {
      event.preventDefault();
      submit();
    }
  }

  /** @param {ClipboardEvent} event */
  function onpaste({ clipboardData: pasted }) {
    // Cells copied from a spreadsheet come with a picture of themselves.
    if (pasted && !pasted.types.includes("text/plain")) takeFiles([...pasted.files]);
  }

  function stopRun() {
    if (conversation.running) conversation.stop(conversation.running.id).catch(toastError);
    focus();
  }

  /** On a touch screen it would only raise the keyboard over the reply. */
  function focus() {
    if (!matchMedia("(pointer: coarse)").matches) input.focus();
  }

  /** @param {string} text @param {File[]} files @param {string | undefined} source */
  async function request(text, files, source) {
    const attachments = await Promise.all(files.map(encode));
    const meeting_token = token.hidden ? "" : token.value;
    return { text: text.trim(), source, review: review.checked, attachments, meeting_token };
  }

  /** Whether it was sent. @param {string} text @param {File[]} files */
  async function say(text, files = []) {
    if (sending || conversation.running) return false;
    sending = true;
    fill(problem);
    draw();
    try {
      const from = conversation.selected;
      await conversation.ask(await request(text, files, sources.current?.source_id));
      if (from) sources.forgetChoiceAt(from.id);
      return true;
    } catch (error) {
      fill(problem, errorNotice(error));
      return false;
    } finally {
      sending = false;
      draw();
      focus();
    }
  }

  /** The draft stays until the server has the message. */
  async function submit() {
    const [text, files, sentFrom] = [input.value, tray.files(), key()];
    if (!text.trim() || !(await say(text, files))) return;
    keepDraft(sentFrom, null);
    keepDraftFiles(sentFrom, []);
    token.value = "";
    tray.set(tray.files().filter((file) => !files.includes(file)));
    write(input.value.startsWith(text) ? input.value.slice(text.length) : input.value);
  }

  /** @param {TreeNode} node @param {string} text */
  async function resend({ data, parent }, text) {
    const files = await Promise.all((data.attachment_ids ?? []).map(fetchFile));
    await conversation.ask(await request(text, files, data.source_id), parent?.id ?? "");
    focus();
  }

  /** Data is imported. Anything else is attached, with the command that reads it. @param {File[]} files */
  async function takeFiles(files) {
    for (const file of files) {
      const forMeeting = /^\/(meet|teams)\b/.test(input.value) && isOneOf(".txt", file);
      const command = isOneOf(IMAGES, file) ? "/analyze" : isOneOf(SUBTITLES, file) && "/meet";
      if (command || forMeeting) {
        if (tray.add(file) && !input.value.startsWith("/")) write(`${command} ${input.value}`);
      } else if (isOneOf(DATA_FILES, file)) await sources.upload(file);
      else toast(t("unknownFile", { name: file.name }), true);
    }
    focus();
  }

  const choose = () => chooseFiles([DATA_FILES, IMAGES, SUBTITLES].join()).then(takeFiles);
  const tools = h(
    "div",
    "tools",
    iconButton("attach", t("attach"), choose),
    sourcePicker(sources),
    h("label", { class: "switch", title: t("reviewHint") }, review, t("review")),
    send,
    stop,
  );
  const box = h("div", "composer-box", hints.element, tray.element, input, token, tools);
  const element = h("div", "composer", branchNotice(conversation), problem, box);
  write(new URLSearchParams(location.search).get("ask") ?? draft(key(), ""));
  setQuery({ ask: null });
  conversation.addEventListener("change", draw);
  return { element, say, resend, focus, takeFiles };
}
