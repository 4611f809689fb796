import { html, put } from "./dom.js";

const view = document.getElementById("view");

try {
  (await import("./views.js")).start(view);
} catch (error) {
  put(view, html("p", { class: "error", role: "alert" }, error.message));
}
