import * as address from "./address.js";
import { given } from "./boxes.js";
import { button, html, put } from "./dom.js";
import { showExample } from "./media.js";
import { predict, predicted } from "./predictions.js";
import { data, mapped, ofText } from "./served.js";

const TYPING_PAUSE = 200; // milliseconds

/** A field for the example under `key` in the address: a sentence, or a position with its picture. */
export function picker(key, { label, heading = label, placeholder, rows = 2 }, onchange) {
  const shared = { "aria-label": label, placeholder, oninput: () => choose(input.value) };
  const input = ofText
    ? html("textarea", { rows, dir: "auto", ...shared })
    : html("input", { type: "number", min: 0, max: data.total - 1, ...shared });
  const preview = html("span", { class: "preview" }), labels = html("div", { class: "own-labels" });
  let timer;

  async function look(written) {
    const example = given(written, label), [values] = await predict([example]);
    return [!ofText && (await showExample(example)), predicted(values)];
  }

  async function showPreview() {
    const written = input.value;
    const [picture, values] = written.trim() ? await look(written).catch(() => []) : []; // the result names the fault
    if (written !== input.value) return;
    put(preview, picture);
    put(labels, values);
  }

  function write(value) {
    if (input.value !== value) input.value = value;
    clearTimeout(timer);
    timer = setTimeout(showPreview, ofText ? TYPING_PAUSE : 0);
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
    html("div", { class: "field" }, !ofText && preview, input),
    labels);
  return { element, clear: () => (write(""), address.set({ [key]: null })) };
}
