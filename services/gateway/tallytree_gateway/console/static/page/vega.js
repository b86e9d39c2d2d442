/** @import { Embed } from "/render/types.js" */
import { h } from "../core/dom.js";

/** @type {Promise<Embed> | undefined} */
let loading;

/** Vega is most of the console's weight, so it waits for the first page. A failure is tried anew. */
export function loadVega() {
  loading ??= new Promise((resolve, reject) => {
    const script = h("script", {
      src: "/render/vega.js",
      onload: () => resolve(Reflect.get(window, "vegaEmbed")),
      onerror() {
        loading = undefined;
        script.remove();
        reject(new Error("Vega did not load"));
      },
    });
    document.head.append(script);
  });
  return loading;
}

/** @type {Embed} */
export const embed = async (host, spec, options) => (await loadVega())(host, spec, options);
