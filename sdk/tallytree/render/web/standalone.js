// Starts the exported file, which carries its page and Vega inside it.
import { drawPage } from "./page.js";

const pageHost = document.getElementById("page");
const viewJson = document.getElementById("view")?.textContent;
if (pageHost && viewJson) {
  drawPage(pageHost, JSON.parse(viewJson), Reflect.get(window, "vegaEmbed"));
}
