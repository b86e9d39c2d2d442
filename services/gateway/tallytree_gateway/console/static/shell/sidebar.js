/** @import { Session } from "./session.js" */
import { changes } from "../conversation/manage.js";
import { iconButton } from "../core/controls.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { toastError } from "../core/toast.js";
import { brand } from "./brand.js";
import { conversationList } from "./conversation-list.js";
import { preferenceButtons } from "./preferences.js";
import { SECTIONS } from "./routes.js";
import { signOut } from "./session.js";
import { t } from "./words/index.js";

/** @param {Session} session @param {() => void} restart @param {AbortSignal} signal */
export function sidebar(session, restart, signal) {
  const links = SECTIONS.map(([name, mark]) =>
    h("a", { class: "side-link", href: `/${name}` }, icon(mark), t(name)),
  );
  const user = session.user ?? "";
  const leave = () => signOut().then(restart, toastError);
  const side = h(
    "aside",
    "sidebar",
    brand(),
    h("a", { class: "button primary", href: "/" }, icon("plus"), t("newConversation")),
    h("nav", { "aria-label": t("navigation") }, ...links),
    conversationList(markCurrent, signal),
    h(
      "footer",
      "",
      h("span", "avatar", icon("user")),
      h("span", { class: "clipped who", title: user }, user),
      ...preferenceButtons(),
      session.sign_in.length > 0 && iconButton("signOut", t("signOut"), leave),
    ),
  );

  function markCurrent() {
    for (const link of side.querySelectorAll("a"))
      if (link.classList.contains("side-link"))
        link.ariaCurrent = location.pathname.startsWith(link.pathname) ? "page" : null;
  }

  addEventListener("popstate", markCurrent, { signal });
  changes.addEventListener("change", markCurrent, { signal });
  markCurrent();
  return side;
}
