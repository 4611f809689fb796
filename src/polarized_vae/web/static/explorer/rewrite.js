// Rewrite: other ways to say a text, in any form, in a named one, or in an exemplar's.

import * as address from "./address.js";
import { candidateCount, given, naming } from "./boxes.js";
import { candidateList } from "./candidates.js";
import { html, put } from "./dom.js";
import { panel } from "./panel.js";
import { picker } from "./picker.js";
import { model } from "./served.js";
import { ask } from "./server.js";
import { card, hint } from "./workbench.js";

const TYPING_PAUSE = 450; // milliseconds; a rewrite takes longer than a key
const FORMS = ["any", ...model.forms, "exemplar"];
const ILLUSTRATIONS = {
  active: "The cook made the soup.",
  passive: "The soup was made by the cook.",
  cleft: "It was the cook who made the soup.",
  fronted: "At noon, the cook made the soup.",
  existential: "There is soup on the stove.",
};

const { subspace } = model.opening;
const chosenForm = () => FORMS.find((form) => form === address.get("form")) ?? "any";
const isChecked = model.forms.length > 0;

async function rewrites(signal) {
  const text = given(address.get("text"), "Text"), form = chosenForm();
  if (!text.trim()) return hint("Paste or type a text, and its rewrites appear here.");
  const asked = { texts: [text], count: candidateCount([text]) };
  if (isChecked && address.get("doubtful")) asked.min_confidence = 0;
  if (model.forms.includes(form)) asked.form = form;
  if (form === "exemplar") {
    const exemplar = given(address.get(`take.${subspace}`) ?? "", "Exemplar");
    if (!exemplar.trim()) return hint("Type an exemplar: any sentence with the structure that you want.");
    Object.assign(asked, { take: { [subspace]: exemplar }, count: candidateCount([text, exemplar]) });
  }
  const { candidates } = await ask(asked.take ? "transfer" : "paraphrase", asked, signal).catch(naming(["Text"], () => "Exemplar"));
  return candidateList(candidates[0], signal);
}

export function rewrite() {
  const result = panel(rewrites), typed = () => result.refresh(TYPING_PAUSE);
  const text = picker("text", { label: "Text", placeholder: "Paste or type English text.", rows: 5 }, typed);
  const exemplar = picker(`take.${subspace}`, { label: "Exemplar", placeholder: "A sentence with the structure that you want." }, typed);
  const illustration = html("p", { class: "muted" });

  function showForm() {
    const form = chosenForm();
    exemplar.element.hidden = form !== "exemplar";
    put(illustration, `As in “${ILLUSTRATIONS[form]}”`).hidden = !ILLUSTRATIONS[form];
  }

  function change(changes) {
    address.set(changes);
    showForm();
    result.refresh();
  }

  const choice = (form) => html("label", { class: "chip" },
    html("input", { type: "radio", name: "form", checked: form === chosenForm(), onchange: () => change({ form }) }),
    form === "exemplar" ? "like an exemplar" : form);
  const forms = html("div", { class: "stack tight", role: "radiogroup", "aria-label": "Form" },
    html("span", { class: "label" }, "Form"), html("div", { class: "chips row" }, FORMS.map(choice)), illustration);
  const onchange = ({ target }) => change({ doubtful: target.checked ? 1 : null });
  const doubtful = isChecked && html("label", { class: "field muted" },
    html("input", { type: "checkbox", checked: Boolean(address.get("doubtful")), onchange }), "Show doubtful rewrites too");
  showForm();
  const inputs = card("Say it another way", text.element, forms, exemplar.element, doubtful);
  return html("div", { class: "workbench rewriting" }, inputs, card("Rewrites", result.element));
}
