import { h } from "../core/dom.js";

export function brand() {
  const logo = h("img", { src: "/static/logo.svg", alt: "", width: 26, height: 26 });
  return h("a", { class: "brand", href: "/" }, logo, "Tallytree");
}
