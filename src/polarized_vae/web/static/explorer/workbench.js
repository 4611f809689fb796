// What Mix and Move share: controls beside a result, and trees below both.

import { droppedWords, marked } from "./candidates.js";
import { copyButton } from "./copy.js";
import { html } from "./dom.js";
import { download, show } from "./media.js";
import { panel } from "./panel.js";
import { predicted } from "./predictions.js";
import { model, ofText } from "./served.js";
import { trees } from "./trees.js";

export const hint = (text) => html("p", { class: "muted" }, text);

export const card = (title, ...content) =>
  html("section", { class: "card stack", "aria-label": title }, html("h2", {}, title), content);

/** An output with its description: marked words for a text, and predicted values. */
export const described = (output, { marks, values }, label, style) => [
  marks ? [show(marked(marks.output)), droppedWords(marks)] : show(output, label),
  predicted(values, style),
];

export const oneOutput = (output, description) => html("div", { class: "output" },
  described(output, description, "the output"), ofText ? copyButton(output, "Copy the output") : download(output));

/** `draw` takes [caption, text] pairs. The card is hidden with none, and for a model with no parser. */
export function treeCard() {
  let shown = [];
  const drawn = panel(async (signal) => shown.length > 0 && trees(shown, signal));
  const element = card("Parse trees", drawn.element);

  function draw(sentences) {
    shown = model.parses ? sentences : [];
    element.hidden = !shown.length;
    drawn.refresh();
  }

  /** A panel's `load` that takes the trees away when it fails, since they belong to an earlier answer. */
  const following = (load) => (signal) => load(signal).catch((error) => {
    if (!signal.aborted) draw([]);
    throw error;
  });

  draw([]);
  return { element, draw, following };
}

export const workbench = (controls, result, parses) =>
  [html("div", { class: "workbench" }, controls, result), parses.element];
