import { button, html, put } from "./dom.js";

const SHOWN_FOR = 1500; // milliseconds

/** A page that comes over plain HTTP from another machine has no `navigator.clipboard`. */
function copyBySelecting(text) {
  const focused = document.activeElement, area = html("textarea", { class: "visually-hidden", readonly: true });
  area.value = text;
  focused.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  focused.focus();
  return copied;
}

export function copyButton(text, label) {
  const element = button("Copy", async () => {
    const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(() => true, () => copyBySelecting(text));
    put(element, copied ? "Copied" : "Not copied");
    setTimeout(() => put(element, "Copy"), SHOWN_FOR);
  }, { class: "copy", "aria-label": label, "aria-live": "polite" });
  return element;
}
