/** Starts the console, and starts it again when the language or the user changes. */
import { connection } from "./core/api.js";
import { fill } from "./core/dom.js";
import { language } from "./core/i18n.js";
import { errorState } from "./core/states.js";
import { mountFrame } from "./shell/frame.js";
import { loadSession } from "./shell/session.js";
import { signInScreen } from "./shell/sign-in.js";
import { followSystemTheme } from "./shell/theme.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let current = new AbortController();

function clear() {
  current.abort();
  current = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.documentElement.lang = language();
  return current.signal;
}

async function start() {
  const signal = clear();
  try {
    const session = await loadSession(signal);
    if (!session.signed_in) return fill(app, signInScreen(session, start));
    // The address and the drafts stay, so signing in again returns to the same place.
    const expire = () => {
      clear();
      fill(app, signInScreen(session, start, { expired: true }));
    };
    connection.addEventListener("signed-out", expire, { signal });
    mountFrame(app, session, start, signal);
  } catch (error) {
    if (!signal.aborted) fill(app, errorState(error, start));
  }
}

followSystemTheme();
addEventListener("languagechange", start);
start();
