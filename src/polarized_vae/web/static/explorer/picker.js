import * as address from "./address.js";
import { button, html, put } from "./dom.js";
import { showExample } from "./media.js";
import { data, mapped, ofText } from "./served.js";

/** A field for the example under `key` in the address: a sentence, or a position with its picture. */
export function picker(key, { label, heading = label, placeholder }, onchange) {
  const shared = { "aria-label": label, placeholder, oninput: () => choose(input.value) };
  const input = ofText
    ? html("textarea", { rows: 2, dir: "auto", ...shared })
    : html("input", { type: "number", min: 0, max: data.total - 1, ...shared });
  const preview = html("span", { class: "preview" });

  async function showPreview() {
    const position = input.value;
    const picture = position ? await showExample(position).catch(() => null) : null; // the result names the fault
    if (position === input.value) put(preview, picture);
  }

  function write(value) {
    if (input.value !== value) input.value = value;
    if (!ofText) showPreview();
  }

  function choose(value) {
    write(value);
    address.set({ [key]: value });
    onchange();
  }

  const draw = () => choose(String(mapped(Math.floor(Math.random() * data.positions.length))));
  const random = button("Random", draw, { class: "quiet", "aria-label": `Random for: ${label}` });
  write(address.get(key) ?? "");
  const element = html("div", { class: "stack tight" },
    html("div", { class: "row spread" }, html("span", { class: "label" }, heading), random),
    html("div", { class: "field" }, !ofText && preview, input));
  return { element, clear: () => (write(""), address.set({ [key]: null })) };
}
