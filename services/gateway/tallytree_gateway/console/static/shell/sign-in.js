/** @import { Session } from "./session.js" */
import { hasCode, messageOf } from "../core/api.js";
import { button, field } from "../core/controls.js";
import { fill, h } from "../core/dom.js";
import { setQuery } from "../core/router.js";
import { notice } from "../core/states.js";
import { brand } from "./brand.js";
import { preferenceButtons } from "./preferences.js";
import { signIn } from "./session.js";
import { t } from "./words/index.js";

/** @param {Session} session @param {() => void} done */
export function signInScreen({ sign_in: ways }, done, { expired = false } = {}) {
  document.title = `${t("signIn")} · Tallytree`;
  const refused = new URLSearchParams(location.search).has("sign_in_error");
  setQuery({ sign_in_error: null });
  const problem = h(
    "div",
    "problem",
    expired && notice(t("expired"), "caution"),
    refused && notice(t("providerRefused"), "danger"),
  );
  const next = new URLSearchParams({ next: location.pathname + location.search });
  const [byProvider, byKey] = [ways.includes("oidc"), ways.includes("key")];
  const card = h(
    "div",
    "surface stack",
    h("header", "", h("h1", "", t("signIn")), h("p", "muted", t("tagline"))),
    problem,
    byProvider &&
      h("a", { class: "button primary", href: `/auth/login?${next}` }, t("withProvider")),
    byProvider && byKey && h("p", "either", t("or")),
    byKey && keyForm(problem, done, byProvider ? "" : "primary"),
  );
  return h("main", "sign-in", brand(), card, h("div", "row", ...preferenceButtons()));
}

/** @param {HTMLElement} problem @param {() => void} done @param {string} kind */
function keyForm(problem, done, kind) {
  const key = h("input", {
    class: "input",
    type: "password",
    autocomplete: "current-password",
    required: true,
    autofocus: true,
  });
  const submit = button(t("signIn"), null, { kind });

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      await signIn(key.value.trim());
      done();
    } catch (error) {
      const why = hasCode(error, "UNAUTHENTICATED") ? t("keyRefused") : messageOf(error);
      fill(problem, notice(why, "danger"));
      submit.disabled = false;
      key.select();
    }
  }

  return h("form", { class: "stack", onsubmit }, field(t("key"), key, t("keyHint")), submit);
}
